"""`fairdash discover`: subgroups with an undue share of errors or rejections."""

from fairdash.cli.options import Json, Request, with_request


@with_request
def command(request: Request, as_json: Json = False) -> None:
    """Search for subgroups that fare worse, and confirm them on other people."""
    from fairdash.api.discover import DiscoverResult
    from fairdash.cli.opening import open_analysis
    from fairdash.cli.output import print_result, progress_bar

    analysis = open_analysis(request)
    with progress_bar() as progress:
        found = DiscoverResult.of(analysis, progress=progress)
    print_result(found, as_json=as_json)
