"""The digest as a Word document, written as XML text: an object model is far slower."""
