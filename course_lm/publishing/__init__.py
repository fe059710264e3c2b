"""Run the notebooks, check them, and make the site, the slides and the PDF from them."""
