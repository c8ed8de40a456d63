// biome-ignore-all lint/suspicious/noTemplateCurlyInString: other languages' interpolation is the case under test
const lines = (text) =>
  text
    .trim()
    .split(/\n(?![ \t]*↳)/)
    .map((line) => line.trim().replace(/\n[ \t]*↳/g, "\n"));
const raw = (parts) => lines(parts.raw[0].replaceAll("§", "$").replaceAll("´", "`"));

/**
 * The usual ways to give a name a value, by file. `@@` is the value, and `↳` starts a further line of one case.
 * `§` and `´` stand for the dollar and the backtick, which a template literal would read itself.
 */
export const SPELLINGS = {
  "a.ts": raw`
    const apiKey: string = "@@";
    private readonly password?: string | undefined = '@@';
    const key = process.env.API_KEY || "@@";
    const key = process.env["API_KEY"] ?? ´@@´;
    const token = process.env.CI ? other : "@@";
    config.password ??= "@@";
    const { API_KEY = "@@" } = process.env;
    headers.set("X-Api-Key", "@@");
    client.setApiKey("@@");
    const secret = Buffer.from("@@", "hex");
    if (password === "@@") enter();
    const API_KEYS = ["short", "@@"];
    const API_KEY_PROD = "@@";
    <Map apiKey={"@@"} />
    JWT_SECRET: z.string().min(1).default("@@"),
    const clientSecret =
      ↳  process.env.CLIENT ||
      ↳  "@@";
    const clientSecret = process.env.CLIENT
      ↳  ?? "@@";`,
  "a.py": raw`
    API_KEY: str = "@@"
    password: Optional[str] = Field(alias="pw", default="@@")
    key = os.environ.get("API_KEY", "@@")
    key = os.getenv("API_KEY") or "@@"
    os.environ["OPENAI_API_KEY"] = '@@'
    connect(user="app", password="@@")
    def connect(host, token: str = "@@"):
    SECRET_KEY = env("DJANGO", default="@@")
    secret = b"@@"
    token = """@@"""
    api_key: Annotated[str, Field(min_length=1)] = "@@"
    EnvVar(value="@@", name="API_KEY")
    os.getenv(
      ↳    "API_KEY",
      ↳    "@@",
    user, password = "app", "@@"
    parser.add_argument("--api-key", type=str, default="@@")
    api_key = (  # rotated in May
      ↳    "@@"
      ↳)`,
  "a.go": raw`
    apiKey := "@@"
    var apiKey string = "@@"
    const password = ´@@´
    var jwtSecret = []byte("@@")
    cfg := Config{User: "app", Password: "@@"}
    os.Setenv("API_TOKEN", "@@")
    flag.String("api-key", "@@", "the key")
    Token: aws.String("@@"),
    {Name: "DB_PASSWORD", Value: "@@"},`,
  "a.rs": raw`
    const API_KEY: &str = "@@";
    static API_KEY: &'static str = "@@";
    const SECRET: &[u8; 32] = b"@@";
    let token = String::from("@@");
    let key = env::var("API_KEY").unwrap_or_else(|_| "@@".to_string());
    password: Some("@@".into()),
    let secret = r#"@@"#;`,
  "A.java": raw`
    private static final String API_KEY = "@@";
    props.put("password", "@@");
    props.setProperty(PASSWORD, "@@");
    dataSource.setPassword("@@");
    builder().apiKey("@@").build();
    System.getenv().getOrDefault("API_KEY", "@@");
    Optional.ofNullable(System.getenv("API_KEY")).orElse("@@");
    @Value("§{api.key:@@}")
    char[] password = "@@".toCharArray();
    String getApiKey() {
      ↳  return "@@";`,
  "a.kt": raw`
    const val API_KEY: String = "@@"
    val key = System.getenv("API_KEY") ?: "@@"
    mapOf("password" to "@@")
    val token by lazy { "@@" }
    buildConfigField("String", "API_KEY", "\"@@\"")`,
  "a.scala": raw`
    val apiKey: Option[String] = Some("@@")
    Map("password" -> "@@")
    sys.env.getOrElse("API_KEY", "@@")`,
  "a.cs": raw`
    private const string ApiKey = @"@@";
    public string Password { get; set; } = "@@";
    public string ApiKey
      ↳{
      ↳    get { return "@@"; }
    public string ApiKey => "@@";
    var key = Environment.GetEnvironmentVariable("API_KEY") ?? "@@";
    var db = "Server=db;User Id=app;Password=@@;Encrypt=true";`,
  "a.vb": raw`Dim apiKey As String = "@@"`,
  "a.c": raw`
    #define API_KEY "@@"
    #define WIFI_PASSWORD L"@@"
    static const char api_key[] = "@@";
    char password[64] = "@@";
    setenv("API_TOKEN", "@@", 1);
    .password = "@@",
    #define API_KEY \
      ↳  "@@"`,
  "a.cpp": raw`
    const std::string apiKey{"@@"};
    std::string password("@@");
    constexpr auto kApiKey = R"(@@)";
    {"token", "@@"},`,
  "a.swift": raw`
    let apiKey: String = "@@"
    static var apiKey: String { "@@" }
    request.setValue("@@", forHTTPHeaderField: "X-Api-Key")`,
  "a.m": raw`static NSString *const kApiKey = @"@@";`,
  "a.dart": raw`const key = String.fromEnvironment('API_KEY', defaultValue: '@@');`,
  "a.rb": raw`
    API_KEY = "@@".freeze
    :password => '@@',
    ENV["API_KEY"] ||= "@@"
    ENV.fetch("API_KEY", "@@")
    ENV.fetch("API_KEY") { "@@" }
    set :api_key, "@@"
    token = %q(@@)`,
  "a.php": raw`
    define('DB_PASSWORD', '@@');
    §config['api_key'] = '@@';
    'password' => env('DB_PW', '@@'),
    §key = getenv('API_KEY') ?: '@@';
    ['value' => '@@', 'name' => 'API_KEY'],
    §client->setAccessToken('@@');`,
  "a.pl": raw`my §password = §ENV{PW} // '@@';`,
  "a.ex": raw`
    config :shop, api_key: "@@"
    @api_key "@@"
    System.get_env("API_KEY", "@@")`,
  "a.clj": raw`
    (def api-key "@@")
    {:password "@@"}`,
  "a.erl": raw`{api_key, <<"@@">>},`,
  "a.md": raw`**API key:** @@`,
  "a.R": raw`api_key <- "@@"`,
  "a.lua": raw`local token = [[@@]]`,
  "a.sql": raw`
    CREATE ROLE app WITH LOGIN PASSWORD '@@';
    CREATE USER app IDENTIFIED BY '@@';
    DECLARE @password NVARCHAR(50) = N'@@';`,
  "a.sh": raw`
    export API_KEY=@@
    PASSWORD='@@' ./run
    : "§{API_KEY:=@@}"
    key=§{API_KEY:-@@}
    API_KEY="§{1:-@@}"
    TOKEN=§{1:-@@}
    deploy --token @@ --yes
    deploy --password="@@"
    curl -H "X-Api-Key: @@" "§url"
    curl "https://shop.test/v1?api_key=@@"
    curl -d "{\"password\": \"@@\"}"
    set -gx API_KEY @@`,
  "a.ps1": raw`
    §env:API_KEY = "@@"
    §password = ConvertTo-SecureString "@@" -AsPlainText
    Connect-Shop -ApiKey '@@'`,
  Dockerfile: raw`
    ENV API_KEY @@
    ENV MODE=live API_KEY="@@"
    ARG DB_PASSWORD=@@`,
  Makefile: raw`
    API_KEY ?= @@
    TOKEN := @@`,
  "CMakeLists.txt": raw`set(API_KEY "@@")`,
  "a.yaml": raw`
    password: @@ # rotated in May
    api_key: &key !!str @@
    - DB_PASSWORD=@@
    password: §{DB_PW:@@}
    password: {{ .Values.pw | default "@@" }}
    - { name: API_KEY, value: @@ }
    token: >-
      ↳  @@
    api_keys:
      ↳  - @@
    - name: DB_PASSWORD
      ↳  value: @@
    - value: "@@"
      ↳  name: DB_PASSWORD
    pass: @@
    - name: Database password
      ↳  value: @@
    - key: API_KEY
      ↳  scope: RUN_TIME
      ↳  value: '@@'
    DBPassword:
      ↳  Type: String
      ↳  Default: @@`,
  "a.json": raw`
    {"name": "DB_PASSWORD", "value": "@@"}
    {"value":"@@","key":"api_key"}
    {"ParameterKey": "DbPassword", "ParameterValue": "@@"}
    "adminPassword": { "value": "@@" }
    "body": "{\"client_secret\":\"@@\"}"
    {
      ↳  "name": "API_KEY",
      ↳  "type": "PLAINTEXT",
      ↳  "value": "@@"
      ↳}`,
  "a.ipynb": raw`
    "api_key = \"@@\"\n",
    "password: str = '@@'"
    "os.environ[\"API_KEY\"] = \"@@\"\n",
    "key = os.getenv(\"API_KEY\", \"@@\")"
    "%env API_KEY=@@\n",
    "import os\ntoken = \"@@\"\nrun()"
    "api_key = (\n",
      ↳    "    \"@@\"\n",`,
  "a.xml": raw`
    <password>@@</password>
    <wsse:Password Type="text">@@</wsse:Password>
    <db.password><![CDATA[@@]]></db.password>
    <string name="maps_api_key" translatable="false">@@</string>
    <add key="ApiKey" value="@@" />
    <add value="@@" key="ApiKey" />
    <Resource username="app" password="@@"/>
    <meta-data android:name="com.shop.API_KEY"
      ↳    android:value="@@" />
    <apiKey>
      ↳  @@
      ↳</apiKey>
    <name>db.password</name>
      ↳<value>@@</value>
    <value>@@</value>
      ↳<name>db.password</name>
    <key>API_KEY</key>
      ↳<string>@@</string>
    <param-name>apiKey</param-name><param-value>@@</param-value>
    <env-entry-name>db/password</env-entry-name>
      ↳<env-entry-type>java.lang.String</env-entry-type>
      ↳<env-entry-value>@@</env-entry-value>
    <add value="@@"
      ↳     key="ApiKey" />
    <meta name="api-key" content="@@">
    <property name="password"><value>@@</value></property>`,
  "a.tf": raw`
    password = sensitive("@@")
    variable "db_password" {
      ↳  type    = string
      ↳  default = "@@"
    name  = "/shop/db/password"
      ↳type  = "SecureString"
      ↳value = "@@"`,
  "a.toml": raw`
    api-key = '@@'
    token = """
      ↳@@"""`,
  "a.properties": raw`
    spring.datasource.password=@@
    api.key : @@`,
  "a.conf": raw`
    requirepass @@
    proxy_set_header X-Api-Key @@;
    machine shop.test login app password @@`,
};

/** Here `@@` is a generated value that is no secret: the telling name nearby is not its name. */
export const NEAR_MISSES = raw`
  const tokenId = "@@";
  secretName: @@
  token.id = "@@";
  log(token, "@@");
  getSecret("@@");
  if (token) track("@@");
  const token = read(); const sha = "@@";
  { token: null, sha: "@@" }
  token = { "sha": "@@" }
  login(password=typed, request="@@")
  <input type="password" id="@@">
  <password/><sha>@@</sha>
  The token: see commit "@@"
  nextPageToken: "@@"
  encrypted_password: "@@"
  API_KEY=
    ↳SHA=@@
  password:
    ↳sha: @@
  password:
    ↳  secure: @@
  - name: DB_PASSWORD
    ↳  valueFrom: vault
    ↳- name: SHA
    ↳  value: @@
  - name: SHA
    ↳  value: @@
    ↳- name: DB_PASSWORD
    ↳  valueFrom: vault
  - name: API_KEY
    ↳- value: @@
  [{"name": "API_KEY"}, {"value": "@@"}]
  <add key="Sha" value="@@"/><add key="ApiKey"/>
  <key>Sha</key><string>@@</string><key>API_KEY</key><true/>
  <p><name>sha</name><value>@@</value></p><p><name>password</name></p>
  git clone https://@@@o1.ingest.sentry.io/42`;
