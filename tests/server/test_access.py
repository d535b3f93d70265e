"""Who the server lets in, and what it hands out."""

from contextlib import closing
from http.client import HTTPConnection

import pytest
from websockets.exceptions import InvalidStatus

from lodur_harness.server.listener import Listener

TOKEN = "open-sesame"


def get(address, path="/", **headers):
    with closing(HTTPConnection(address, timeout=30)) as connection:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        response.text = response.read().decode()
        return response


def test_the_page_is_served_under_a_policy_that_lets_it_load_nothing_from_elsewhere(serve):
    response = get(serve())
    rules = [rule.split() for rule in response.headers["Content-Security-Policy"].split(";")]
    assert "The page" in response.text
    assert ["default-src", "'none'"] in rules
    assert {source for rule in rules for source in rule[1:]} <= {"'none'", "'self'", "data:", "blob:"}


def test_nothing_outside_the_page_is_served(serve, tmp_path):
    (tmp_path / "diary.txt").write_text("private")
    address = serve()
    for path in ("/../diary.txt", "/%2e%2e/diary.txt", f"/{tmp_path}/diary.txt"):
        assert get(address, path).status == 404


def test_a_request_addressed_to_any_name_but_this_machines_is_refused(serve):
    address = serve()
    assert [get(address, Host=host).status for host in ("localhost:1", "[::1]:1")] == [200, 200]
    for host in ("elsewhere.example", "localhost.elsewhere.example", "127.0.0.1.elsewhere.example", "[", ""):
        assert get(address, Host=host).status == 403


def test_only_the_servers_own_page_may_open_the_socket(serve, open_tab):
    address = serve()
    assert open_tab(address, origin=f"http://{address}").next("Notice")["text"] == "welcome"
    for origin in ("http://elsewhere.example", "http://127.0.0.1:1", "null"):
        with pytest.raises(InvalidStatus, match="403"):
            open_tab(address, origin=origin)


def test_a_socket_at_any_other_path_is_refused(serve, open_tab):
    with pytest.raises(InvalidStatus, match="403"):
        open_tab(serve(), "/index.html")


def test_with_a_token_neither_page_nor_socket_opens_without_it(serve, open_tab):
    address = serve(TOKEN)
    for query in ("", "?token=", "?token=wrong", "?token=%C3%A9"):
        assert get(address, f"/{query}").status == 403
        with pytest.raises(InvalidStatus, match="403"):
            open_tab(address, f"/ws{query}")
    assert open_tab(address, f"/ws?token={TOKEN}").next("Clock")


def test_the_token_leaves_the_address_bar_for_a_cookie_that_opens_both(serve, open_tab):
    address = serve(TOKEN)
    welcome = get(address, f"/?token={TOKEN}")
    cookie = welcome.headers["Set-Cookie"]

    assert (welcome.headers["Location"], "HttpOnly" in cookie) == ("/", True)
    assert get(address, Cookie=cookie.split(";")[0]).status == 200
    assert open_tab(address, additional_headers={"Cookie": cookie.split(";")[0]}).next("Clock")
    with pytest.raises(InvalidStatus, match="403"):
        open_tab(address, origin="http://127.0.0.1:1", additional_headers={"Cookie": cookie.split(";")[0]})


@pytest.mark.parametrize("host", ["0.0.0.0", "::", ""])
def test_listening_beyond_loopback_needs_a_token(host):
    with pytest.raises(ValueError, match="needs a token"):
        Listener(host, 0)
