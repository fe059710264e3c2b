"""``read_data``: from a file as someone saved it to the table that they meant."""
