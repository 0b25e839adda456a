from fairdash.ui.presentation.sequence import sequence

sequence()
