from fairdash.task import AMOUNTS
from fairdash.ui import candidates, elements, tab_bar
from fairdash.ui.diagnosis.causes import TABS
from fairdash.ui.header import header

analysis = header("Causes")
analysis.settings.require_people_in_groups("The search for causes")
tab_bar.tabs(TABS, analysis, key="causes-tab")
elements.cautions(analysis.reference_notes)
if analysis.task == AMOUNTS:
    # The pages that list what is pinned need a yes or no.
    candidates.pinned_controls(analysis)
