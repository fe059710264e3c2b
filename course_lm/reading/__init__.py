"""``read_data``: from a file as someone saved it to the table that they meant.

``reader.read_data`` takes four steps: open the file (``source``, ``workbook``, ``labelled``), find
the table (``separator``, ``header``, ``cells``), type each column (``units``, ``numbers``,
``dates``, ``words``) and check what it holds (``rows``, ``codes``). What is in doubt is collected,
and said at once (``doubts``), with the ``options`` that settle it.
"""
