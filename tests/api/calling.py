def call(client, method, path, **body):
    response = getattr(client, method)(f"/api/v1/{path}", body or None)
    assert response.status_code < 300, response.content
    return response.json()
