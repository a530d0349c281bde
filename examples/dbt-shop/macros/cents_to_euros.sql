{% macro cents_to_euros(column) -%}
    cast({{ column }} / 100 as decimal(10, 2))
{%- endmacro %}
