"""The OpenAPI document's prose and examples, and the reference page that shows it."""
