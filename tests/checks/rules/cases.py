from tests.checks.rules.config_cases import CONFIG_CASES
from tests.checks.rules.eager_cases import EAGER_CASES
from tests.checks.rules.graph_cases import GRAPH_CASES
from tests.checks.rules.message_cases import MESSAGE_CASES
from tests.checks.rules.placement_cases import PLACEMENT_CASES
from tests.checks.rules.saved_model_cases import SAVED_MODEL_CASES

CASES = (
    PLACEMENT_CASES + GRAPH_CASES + MESSAGE_CASES + EAGER_CASES + CONFIG_CASES + SAVED_MODEL_CASES
)
