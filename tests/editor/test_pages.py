from aiohttp import web

from editor.pages import add_pages


async def pages_in(folder, serve):
    app = web.Application()
    add_pages(app, folder)
    return await serve(app)


async def test_without_built_pages_the_home_page_says_what_to_install(tmp_path, client_of):
    response = await (await pages_in(tmp_path, client_of)).get("/")
    assert response.status == 200
    assert "Install Node.js" in await response.text()


async def test_built_pages_are_served_and_nothing_beside_them(tmp_path, client_of):
    (tmp_path / "assets").mkdir()
    (tmp_path / "assets" / "app.js").write_text("script")
    (tmp_path / "index.html").write_text("page")
    (tmp_path / "other.txt").write_text("other")
    client = await pages_in(tmp_path, client_of)
    home = await client.get("/")
    assert await home.text() == "page"
    assert "default-src 'self'" in home.headers["Content-Security-Policy"]
    assert await (await client.get("/assets/app.js")).text() == "script"
    assert (await client.get("/assets/..%2Fother.txt")).status in (403, 404)
