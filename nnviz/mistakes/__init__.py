"""The mistakes that learners make, each as a rewrite of the list of operations."""
