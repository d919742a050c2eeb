"""An app and a router with the settings of the environment."""

from tfmodels_api.application import create_app
from tfmodels_api.routes import create_router

app = create_app()
router = create_router()
