from fairdash.ui.data.check import check_step
from fairdash.ui.data.columns import columns_step
from fairdash.ui.data.form import TABLE, follow_open_table, return_to_uploaded_table
from fairdash.ui.data.steps import steps
from fairdash.ui.data.table import table_step
from fairdash.ui.header import header
from fairdash.ui.report.saving import take_over_project

follow_open_table()
return_to_uploaded_table()
header("Data and model", with_bar=False)
take_over_project(TABLE)

table, columns, check = steps()
with table:
    form = table_step()
with columns:
    draft = columns_step(form)
if check.open:
    with check:
        check_step(draft)
