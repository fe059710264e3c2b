"""``read_data``: from a file as someone saved it to the table that they meant.

``reader.read_data`` takes four steps: open the file as text (``source``, ``workbook``), find the
table (``separator``, ``header``, ``cells``), type each column (``numbers``, ``dates``, ``words``)
and check the rows (``rows``). What is in doubt is collected, and said at once (``doubts``).
"""
