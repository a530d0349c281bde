select
    id as order_id,
    customer as customer_id,
    placed as ordered_on,
    total_cents
from {{ ref('raw_orders') }}
