"""From runs to marks, and into the instructor's grade sheet."""
