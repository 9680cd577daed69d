"""The compiled module. Its functions are private, and change without notice."""
