import pytest

from fairdash.errors import InputError
from fairdash.paths import APP_FOLDER
from fairdash.ui.serving import allowed_hosts, choose_address, sharing_notice, url_of
from tests.browser.driver import free_port


@pytest.fixture
def write_settings(tmp_path, monkeypatch):
    """Write the user's own config.toml. The current folder holds fairdash's, as in a checkout."""
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.chdir(APP_FOLDER)
    (tmp_path / ".streamlit").mkdir()
    return (tmp_path / ".streamlit" / "config.toml").write_text


def test_by_default_only_this_computer_is_served(write_settings):
    assert choose_address(None, None)[0] == "127.0.0.1"
    assert set(allowed_hosts("127.0.0.1")) == {"localhost", "127.0.0.1"}
    assert allowed_hosts("0.0.0.0") == ["*"]
    assert url_of("::", 8501) == "http://[::1]:8501"


def test_an_option_outranks_the_environment_which_outranks_the_file(write_settings, monkeypatch):
    in_file, in_environment, given = free_port(), free_port(), free_port()
    write_settings(f'[server]\naddress = "localhost"\nport = {in_file}\nbaseUrlPath = "/tools/fair/"')
    assert choose_address(None, None) == ("localhost", in_file)
    assert url_of("localhost", 80) == "http://localhost:80/tools/fair"
    monkeypatch.setenv("STREAMLIT_SERVER_PORT", str(in_environment))
    assert choose_address(None, None) == ("localhost", in_environment)
    assert choose_address("127.0.0.1", given) == ("127.0.0.1", given)


def test_each_way_to_name_the_public_host_allows_it(write_settings, monkeypatch):
    write_settings(
        '[server]\ncorsAllowedOrigins = ["https://a.example:8443"]\n[browser]\nserverAddress = "b.example"'
    )
    monkeypatch.setenv("STREAMLIT_SERVER_ALLOWED_HOSTS", "c.example *.d.example")
    names = {"localhost", "127.0.0.1", "a.example", "b.example", "c.example", "*.d.example"}
    assert set(allowed_hosts("127.0.0.1")) == set(allowed_hosts("0.0.0.0")) == names


def test_a_certificate_makes_the_address_https(write_settings):
    write_settings('[server]\nsslCertFile = "server.pem"')
    assert url_of("127.0.0.1", 8501) == "https://127.0.0.1:8501"
    assert "no encryption" not in sharing_notice("0.0.0.0", 8501)


@pytest.mark.parametrize(
    ("text", "message"), [("[server", "Correct that file"), ('[server]\nport = "x"', "Choose another port")]
)
def test_faulty_settings_get_a_message(write_settings, text, message):
    write_settings(text)
    with pytest.raises(InputError, match=message):
        choose_address(None, None)
