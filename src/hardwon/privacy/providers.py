"""Lists the formats of providers' tokens, which can be recognised with nothing around them.

Each row is its cues, in lower case with 0 for any digit, and a pattern. tests/privacy/test_providers.py holds the list
to the rules of gitleaks.
"""

TOKENS = (
    # Code hosts and package registries
    ("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", r"gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}"),
    (
        "glpat- glrt- gldt- glcbt- glffct- glft- glimt- glagent- gloas- glptt- glsoat- gr0000000",
        r"(?:gl(?:pat|rt|dt|cbt|ffct|ft|imt|agent|oas|ptt|soat)-|GR1348941)[\w.-]{20,}",
    ),
    ("npm_ hf_ gsk_ xai- r0_ pplx- api_org_", r"(?:npm_|hf_|gsk_|xai-|r8_|pplx-|api_org_)[A-Za-z0-9]{30,}"),
    ("pypi-age dckr_pat_ hvs. hvb. sntry", r"(?:pypi-AgE|dckr_pat_|hv[sb]\.|sntry[su]_)[\w+/=-]{24,}"),
    ("clojars_ rubygems_ akcp cmvmd", r"(?:CLOJARS_|rubygems_|AKCp|cmVmd)[A-Za-z0-9]{48,}"),
    ("sgp_ squ_ sqp_ sqa_", r"(?:sgp|sq[upa])_[\w=-]{40,}"),
    # Models
    ("sk-", r"sk-(?:ant|proj|svcacct|admin|or)-[\w-]{20,}|sk-[A-Za-z0-9]{20,}"),
    ("absk bedrock-api-key-", r"ABSK[A-Za-z0-9+/]{100,}=*|bedrock-api-key-[A-Za-z0-9+/]{28,}=*"),
    # Clouds
    ("akia asia abia acca a0t", r"(?:AKIA|ASIA|ABIA|ACCA|A3T[A-Z0-9])[A-Z0-9]{16}\b"),
    ("aiza ya00. gocspx-", r"AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}"),
    ("0q~", r"[\w~.]{3}\dQ~[\w~.-]{31,}"),
    ("ltai aqvn", r"LTAI[A-Za-z0-9]{20}\b|AQVN[\w-]{35,}"),
    ("_v0_ sbp_ lin_api_ pnu_ rdme_", r"(?:do[opr]_v1|sbp|lin_api|pnu|rdme)_[A-Za-z0-9]{30,}"),
    ("fo0_ fm0a_ fm0r_ fm0_", r"fo1_[\w-]{43,}|fm(?:1[ar]|2)_[A-Za-z0-9+/]{100,}=*"),
    ("hrku- tk-us- sha000~ pscale_", r"(?:HRKU-|tk-us-|sha256~|pscale_(?:tkn|oauth|pw)_)[\w=.-]{32,}"),
    ("v0.0- dapi pul-", r"v1\.0-[a-f0-9]{24}-[a-f0-9]{100,}|(?:dapi|pul-)[a-f0-9]{32,}(?:-\d)?"),
    (".atlasv0.", r"[A-Za-z0-9]{14}\.atlasv1\.[\w=-]{60,}"),
    ("0b0d", r"4b1d(?![a-f0-9]{38})[A-Za-z0-9]{38}\b"),
    ("dnkey- dp.pt. dp.st. dp.sa. tskey-", r"(?:dnkey-|dp\.(?:pt|st|sa)\.|tskey-)[\w=.-]{30,}"),
    # Monitoring and delivery
    ("eyjrijoi glc_ glsa_", r"(?:eyJrIjoi|glc_|glsa_)[A-Za-z0-9+/]{32,}=*(?:_[A-Fa-f0-9]{8})?"),
    ("nrak- nrii- nrjs- pmak-", r"(?:NRAK|NRII|NRJS|PMAK)-[A-Za-z0-9-]{19,}"),
    ("dt0c00.", r"dt0c01\.[A-Za-z0-9]{24}\.[A-Za-z0-9]{64}"),
    ("pat. sat.", r"[ps]at\.[\w-]{22}\.[A-Za-z0-9]{24}\.[A-Za-z0-9]{20}"),
    ("api- ico- p0e-", r"API-[A-Z0-9]{26}\b|(?:ico|p8e)-[A-Za-z0-9]{32}\b"),
    # Payments and shops
    ("k_live_ k_test_ k_prod_ whsec_", r"(?:[sr]k_(?:live|test|prod)|whsec)_[A-Za-z0-9]{10,}"),
    ("shpat_ shpss_ shpca_ shppa_ shippo_", r"(?:shp(?:at|ss|ca|pa)|shippo_(?:live|test))_[A-Za-z0-9]{30,}"),
    ("eaaa eaam eaac sq0", r"(?<![+/])EAA[AMC][\w-]{22,}+(?![+/=])|sq0(?:atp|csp)-[\w-]{22,}"),
    ("flwseck flwpubk", r"FLW(?:SEC|PUB)K(?:_TEST)?-[A-Za-z0-9]{12,}(?:-X)?"),
    ("ezak eztk duffel_", r"EZ[AT]K[A-Za-z0-9]{54}|duffel_(?:test|live)_[\w=-]{43,}"),
    (
        "access-sandbox- access-development- access-production-",
        r"access-(?:sandbox|development|production)-[0-9a-f-]{36}",
    ),
    # Chat, mail and documents
    ("xox xapp-", r"(?:xoxe\.)?(?:xox[abeoprs]|xapp)-[A-Za-z0-9-]{8,}"),
    (
        "hooks.slack.com /api/webhooks/ .webhook.office.com",
        r"(?:hooks\.slack\.com/(?:services|workflows|triggers)|discord\.com/api/webhooks"
        r"|webhook\.office\.com/webhookb2)/[\w/@+-]{20,}",
    ),
    ("00000:a", r"\d{5,16}:A[\w-]{34}(?![\w-])"),
    ("0000| 0000%", r"\d{15,16}[|%][\w-]{27,}"),
    ("a" * 22, r"A{22}(?=[A%]{0,20}[B-Za-z0-9])[A-Za-z0-9%]{80,}+(?![+/=])"),
    ("sg. xkeysib-", r"SG\.[\w=.-]{50,}|xkeysib-[a-f0-9]{64}-[A-Za-z0-9]{16}"),
    ("key- -us0", r"(?<![_-])(?:pub)?key-[a-f0-9]{32}\b|[a-f0-9]{32}-us\d\d?\b"),
    ("atatt0 ntn_ tfp_ fio-u-", r"(?:ATATT3|ntn_|tfp_|fio-u-)[\w=.-]{40,}"),
    ("sl. pk.", r"sl\.[\w=-]{130,}|pk\.[A-Za-z0-9]{60,}+\.[\w-]{22}"),
    # Keys and identity
    ("hwt_", r"hwt_[a-z0-9-]{1,63}_[0-9a-f]{64}"),
    ("age-secret-key", r"AGE-SECRET-KEY-1[A-Z0-9]{50,}"),
    ("ops_eyj zxlk", r"(?:ops_eyJ|ZXlK)[\w+/\\-]{40,}=*"),
    ("a0-", r"A3-[A-Z0-9]{6}(?:-[A-Z0-9]{5,11}){4,5}\b"),
    (".acc_ .acc-", r"(?:sc|ext|scauth|authress)_[A-Za-z0-9]{5,30}\.\w{4,6}\.acc[_-][\w-]{10,32}\.[\w+/=-]{30,}"),
    ("s-s0t0 _mmk", r"s-s4t2(?:ud|af)-[A-Fa-f0-9]{64}|[A-Za-z0-9]{6}_[A-Za-z0-9]{29}_mmk"),
    ("sm_aat_ sm_pat_ sm_sat_", r"sm_[aps]at_[A-Za-z0-9]{16,}"),
    ("sk0 ska skb skc skd ske skf", r"SK[0-9a-fA-F]{32}\b"),
    ("pat", r"pat[A-Za-z0-9]{14}\.[a-f0-9]{64}"),
)
