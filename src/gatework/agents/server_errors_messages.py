"""A model server's failures, each with its remedy."""

from gatework.types import Phrase

BROKE_OFF = Phrase("its answer broke off", "回答中途断开")
REFUSED = Phrase(
    "{model} refused access ({cause}). {remedy}.", "{model} 拒绝访问（{cause}）。{remedy}。"
)
CHECK_KEY = Phrase(
    "Check {variable}, or, if that is not set, the key that `gatework setup` keeps",
    "请检查 {variable}；如果没有设置它，请检查 `gatework setup` 保存的密钥",
)
SET_KEY = Phrase("Set {variable}", "请设置 {variable}")
KEY_FROM_ABROAD = Phrase(
    "for a key issued outside mainland China, also set {setting}",
    "如果密钥是在中国大陆以外申请的，还需要设置 {setting}",
)
NO_BALANCE = Phrase(
    "The account behind {variable} has no balance or quota left for {model} ({cause}). "
    "Top it up, wait until the quota is renewed, or choose another --model.",
    "{variable} 对应的账户余额不足或额度已用完，无法使用 {model}（{cause}）。"
    "请充值、等待额度恢复，或用 --model 另选模型。",
)
REGION = Phrase(
    "{model} is not offered where you are ({cause}). Choose another --model.",
    "{model} 在你所在的地区不提供服务（{cause}）。请用 --model 另选模型。",
)
NO_MODEL = Phrase(
    "{address} has no model {name!r} ({cause}). {remedy}.",
    "{address} 上没有模型 {name!r}（{cause}）。{remedy}。",
)
CHECK_MODEL = Phrase("Check --model, and {setting}", "请检查 --model 和 {setting}")
CHECK_MODEL_AND_V1 = Phrase(
    "Check --model, and {setting}, which usually ends in /v1",
    "请检查 --model 和 {setting}，后者通常以 /v1 结尾",
)
OLLAMA_PULL = Phrase("or run `ollama pull {name}`", "或运行 `ollama pull {name}`")
UNREACHABLE = Phrase(
    "Cannot reach {address} ({cause}). "
    "Check that the server is running, the network, and {setting}.",
    "无法连接 {address}（{cause}）。请确认服务器已启动，并检查网络和 {setting}。",
)
GARBLED = Phrase(
    "{address} did not answer as a model server does ({cause}). Check {setting}.",
    "{address} 的响应不像是模型服务器发出的（{cause}）。请检查 {setting}。",
)
REJECTED = Phrase(
    "{model} rejected the request ({cause}). Try another --model.",
    "{model} 拒绝了这个请求（{cause}）。请用 --model 换一个模型试试。",
)
BUSY = Phrase(
    "{model} is busy or failing ({cause}). Try again later.",
    "{model} 繁忙或出现故障（{cause}）。请稍后重试。",
)
LIMITED = Phrase(
    "{model} takes no calls for now ({cause}). Try again later, or choose another --model.",
    "{model} 暂时不接受调用（{cause}）。请稍后重试，或用 --model 另选模型。",
)
TIMED_OUT = Phrase(
    "{model} did not finish its answer within {seconds:g} s. "
    "Check the server, or raise the setting model_timeout_seconds.",
    "{model} 在 {seconds:g} 秒内没有答完。请检查服务器，或调大 model_timeout_seconds 设置。",
)
AWAITED = Phrase(
    "Waiting for {model} to answer, for up to {seconds:g} s.",
    "正在等待 {model} 回答，最多等 {seconds:g} 秒。",
)
RETRYING = Phrase(
    "{model} is busy or failing ({cause}), and is asked again shortly.",
    "{model} 繁忙或出现故障（{cause}），稍后会重试。",
)
