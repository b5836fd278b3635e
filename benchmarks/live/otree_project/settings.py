SESSION_CONFIGS = [{"name": "relay", "app_sequence": ["relay"], "num_demo_participants": 6}]
SESSION_CONFIG_DEFAULTS = {"real_world_currency_per_point": 1, "participation_fee": 0}
LANGUAGE_CODE = "en"
SECRET_KEY = "a throwaway server on loopback"
