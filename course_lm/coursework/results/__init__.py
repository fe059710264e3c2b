"""What is written afresh from the grades: gradebook, pages, sheets, upload and the term."""
