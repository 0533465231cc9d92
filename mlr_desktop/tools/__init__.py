"""The tools of the Data Analysis list."""
