from vereda_server.middleware import MAX_BODY_BYTES


def test_a_broken_upload_resumes(project, landscape_files):
    content = landscape_files.image.read_bytes()
    upload = project.post("uploads", {"filename": "C:\\data\\..\\image.tif", "size": len(content)})
    path, body = f"uploads/{upload['id']}", {"upload_ids": [upload["id"]]}
    assert upload["filename"] == "image.tif"
    project.request("PUT", path, content=content[:1000])
    assert "1,000 of" in project.post("scenes", body, 409)["detail"]
    assert (
        project.request("PUT", f"{path}?offset=0", 409, content=content).json()["received"] == 1000
    )
    project.request("PUT", f"{path}?offset=1000", content=content[1000:])
    project.job("scenes", body)
    assert project.items("scenes")[0]["width"] == 640


def test_sizes_past_the_limits_are_refused(project):
    assert "50 GB" in project.post("uploads", {"filename": "a.tif", "size": 10**12}, 413)["detail"]
    upload = project.post("uploads", {"filename": "a.tif", "size": 3})
    project.request("PUT", f"uploads/{upload['id']}", 413, content=b"four")
    refusal = project.request("POST", "samples/edits", 413, content=b" " * (MAX_BODY_BYTES + 1))
    assert "64 MB" in refusal.json()["detail"]


def test_a_file_cut_short_is_named_and_stores_nothing(site, project, landscape_files, tmp_path):
    short = tmp_path / "short.tif"
    short.write_bytes(landscape_files.image.read_bytes()[:500_000])
    job = project.job("scenes", {"upload_ids": project.upload(short)}, "failed")
    assert "short.tif" in job["error"]
    assert str(site.settings.data_dir) not in job["error"]
    assert project.items("scenes") == []
    assert not list(site.files(project.id).folder.glob("scenes/*"))
