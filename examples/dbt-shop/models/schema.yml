version: 2

models:
  - name: stg_orders
    columns:
      - name: order_id
        data_tests: [unique, not_null]

  - name: stg_customers
    columns:
      - name: customer_id
        data_tests: [unique, not_null]

  - name: orders
    description: One row for each order.
    columns:
      - name: order_id
        data_type: integer
      - name: customer_id
        data_type: integer
      - name: ordered_on
        data_type: date
      - name: total
        data_type: decimal(10, 2)
        description: What was paid, in euros.
        data_tests: [not_null]

  - name: customers
    description: One row for each customer, with or without orders.
    columns:
      - name: customer_id
        data_type: integer
      - name: name
        data_type: varchar
      - name: order_count
        data_type: bigint
        description: How many orders they have placed.
