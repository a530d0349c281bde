select *
from {{ ref('orders') }}
where order_id = 1 and total <> 42.00
