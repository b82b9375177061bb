"""The session behind a Panel component: in a notebook, in anyone's app, and for a class."""
