FROM python:3.11-slim-bookworm AS wheels
COPY . /source
RUN pip wheel --no-cache-dir --wheel-dir /wheels --constraint /source/constraints.txt "/source[scaled]"

FROM python:3.11-slim-bookworm
RUN --mount=from=wheels,source=/wheels,target=/wheels \
    pip install --no-cache-dir --no-index --no-deps /wheels/*.whl \
    && useradd --system --uid 999 aside \
    && install --directory --owner aside --mode 700 /data
USER 999
ENV ASIDE_DATA=/data ASIDE_HOST=0.0.0.0 PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["aside"]
CMD ["serve", "--no-browser"]
