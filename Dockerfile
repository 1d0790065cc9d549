FROM python:3.11-slim

# cpu, or one of PyTorch's CUDA builds, such as: docker build --build-arg TORCH=cu130 .
ARG TORCH=cpu
ENV PIP_NO_CACHE_DIR=1 PYTHONUNBUFFERED=1 BARSMITH_HOME=/state

WORKDIR /source
COPY constraints.txt .
RUN pip install --constraint constraints.txt --extra-index-url "https://download.pytorch.org/whl/${TORCH}" \
    "$(grep '^torch==' constraints.txt)+${TORCH}"
COPY . .
RUN pip install --constraint constraints.txt . \
    && useradd --uid 10001 --no-create-home barsmith \
    && install --directory --owner barsmith --mode 700 /state

USER barsmith
WORKDIR /state
VOLUME /state
HEALTHCHECK --start-period=60s CMD ["python", "-m", "bot.probe"]
ENTRYPOINT ["barsmith"]
CMD ["run"]
