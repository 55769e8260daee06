# From the top of the repository: docker build --file deploy/Dockerfile --tag hardwon .
FROM python:3.13-slim AS build
COPY pyproject.toml constraints.txt README.md LICENSE /source/
COPY src /source/src
RUN python -m venv /opt/hardwon \
    && /opt/hardwon/bin/pip install --no-cache-dir --constraint /source/constraints.txt "/source[server,semantic]"
# The model is part of the image, so that a replica needs no way out to the internet.
ENV HF_HOME=/opt/hardwon/models
RUN /opt/hardwon/bin/python -c "from hardwon.embedding.files import find_model; \
from hardwon.model.settings import Settings; find_model(Settings().embedding_model, may_download=True)" \
    && chmod -R a+rX /opt/hardwon/models

FROM python:3.13-slim
COPY --from=build /opt/hardwon /opt/hardwon
ENV PATH=/opt/hardwon/bin:$PATH HF_HOME=/opt/hardwon/models HARDWON_HOST=0.0.0.0
USER 10001
EXPOSE 8750
ENTRYPOINT ["hardwon", "server"]
CMD ["run"]
