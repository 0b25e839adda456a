from fairdash.ui import tab_bar
from fairdash.ui.header import header
from fairdash.ui.language import kept
from fairdash.ui.report import documents, explorer, saving

VIEWS: tab_bar.Tabs = {
    "One-page brief": documents.show_brief,
    "Slides": documents.show_slides,
    "Explorer": explorer.show_explorer,
    "Model card": documents.show_card,
    "Adverse impact": {"Adverse impact": documents.show_impact, "Local Law 144": documents.show_ll144},
    "Committee memo": documents.show_memo,
    "Save or open": saving.save_or_open,
}

kept.add_to_analysis()
analysis = header("Report and save")
if not analysis.settings.has_people_in_groups:
    VIEWS = {title: view for title, view in VIEWS.items() if title not in ("Explorer", "Adverse impact")}
elif analysis.settings.has_recorded_amounts:
    VIEWS = {"Pay report": documents.show_pay, **VIEWS}
tab_bar.tabs(VIEWS, key="report")
