"""The snapshot: the findings that a team has accepted, and what CI says when they change."""
