select
    order_id,
    customer_id,
    ordered_on,
    {{ cents_to_euros('total_cents') }} as total
from {{ ref('stg_orders') }}
