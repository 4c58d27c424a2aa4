"""Running a config: validate, plan, compute what is not stored, and collect the scores."""
