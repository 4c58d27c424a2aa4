"""Reading users' files into typed tables, and writing tables out again."""
