"""`dig`, its attempts, and the steps and styles that they run."""
