"""What an agent outside isolation uses besides its code, and so when it has changed."""
