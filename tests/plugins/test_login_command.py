import pytest

from gatework.plugins.source_access import login_command


@pytest.mark.parametrize("site", ["https://www.zhihu.com", "http://例子.中国:8080"])
def test_an_ordinary_site_is_named_in_the_command(site):
    assert login_command(site) == f"gatework browser login {site}"


@pytest.mark.parametrize("host", ["a$(id).test", "a;b.test", "a&b", "a`b`", "a b", "%X%", "a\n"])
def test_a_host_that_a_shell_would_act_on_is_left_out(host):
    assert login_command(f"https://{host}") == "gatework browser login"
