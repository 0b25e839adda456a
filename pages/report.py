from fairdash.ui import blocks
from fairdash.ui.header import header
from fairdash.ui.report import documents, explorer, saving

VIEWS = {
    "One-page brief": documents.show_brief,
    "Explorer": explorer.show_explorer,
    "Model card": documents.show_card,
    "Adverse impact": documents.show_impact,
    "Local Law 144": documents.show_ll144,
    "Committee memo": documents.show_memo,
    "Save or open": saving.save_or_open,
}

header("Report and save")
blocks.tabs(VIEWS, key="report")
