{"query": {"pages": [{"pageid": 1, "title": "NASA", "extract": "NASA is the space agency of the United States."}]}}
