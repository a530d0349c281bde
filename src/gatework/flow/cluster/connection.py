"""Where Temporal is, and how to reach it."""

import asyncio
from dataclasses import dataclass, field
from pathlib import Path

from temporalio.api.workflowservice.v1 import DescribeNamespaceRequest
from temporalio.client import Client, TLSConfig

from gatework.types import GateworkError, Phrase, Refused

_PATIENCE_SECONDS = 10

_SILENT = Phrase("it did not answer", "没有响应")
_UNUSABLE = Phrase(
    "Temporal at {address} cannot be used: {cause}. Check the server, "
    "and the settings temporal_address, temporal_namespace, temporal_api_key and temporal_tls.",
    "无法使用 {address} 上的 Temporal：{cause}。请检查服务器，"
    "以及 temporal_address、temporal_namespace、temporal_api_key 和 temporal_tls 这几项设置。",
)
_HALF_A_PAIR = Phrase(
    "temporal_tls_cert and temporal_tls_key go together. Set both.",
    "temporal_tls_cert 和 temporal_tls_key 必须成对使用。请同时设置这两项。",
)
_NO_PEM = Phrase(
    "{path}: {cause}. Name a PEM file in {setting}.",
    "无法读取 {path}：{cause}。请在 {setting} 中指定一个 PEM 文件。",
)


@dataclass(frozen=True)
class Temporal:
    """An API key or a certificate implies TLS."""

    address: str
    namespace: str
    api_key: str = field(repr=False)
    tls: bool
    ca: Path | None
    cert: Path | None
    key: Path | None

    async def connect(self) -> Client:
        tls = self._tls()
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                client = await Client.connect(
                    self.address, namespace=self.namespace, api_key=self.api_key or None, tls=tls
                )
                asked = DescribeNamespaceRequest(namespace=self.namespace)
                await client.workflow_service.describe_namespace(asked)
        except Exception as error:
            raise self.unusable(error) from error
        return client

    def unusable(self, error: BaseException) -> GateworkError:
        cause = " ".join(str(error).split())[:300].rstrip(".") or _SILENT
        return GateworkError(
            _UNUSABLE.fill(address=self.address, cause=cause), code="temporal-unavailable"
        )

    def _tls(self) -> TLSConfig | bool:
        if bool(self.cert) != bool(self.key):
            raise Refused(_HALF_A_PAIR)
        if not (self.ca or self.cert):
            return self.tls or bool(self.api_key)
        return TLSConfig(
            server_root_ca_cert=_read(self.ca, "temporal_tls_ca"),
            client_cert=_read(self.cert, "temporal_tls_cert"),
            client_private_key=_read(self.key, "temporal_tls_key"),
        )


def _read(path: Path | None, setting: str) -> bytes | None:
    try:
        return path.read_bytes() if path else None
    except OSError as error:
        raise Refused(_NO_PEM.fill(path=path, cause=error.strerror, setting=setting)) from error
