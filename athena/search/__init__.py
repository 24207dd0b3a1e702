"""Option spaces and strategies. They choose and judge trials, and run nothing."""
