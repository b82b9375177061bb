"""One folder for each feature of the page. None of them imports another."""
