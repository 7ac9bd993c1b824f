"""Code for the gates that read source. A line that starts with "!" must get a finding, one with
"?" a question for the reviewer, and one with a space neither."""

ESCAPES = {
    "src/a.ts": r"""
!const a = input as any;
!function f(x: any) { return x; }
!let list: Array<any> = [];
!let table: Record<string, any> = {};
!const b = c as unknown as Cart;
!// @ts-ignore
!// @ts-expect-error
?// @ts-expect-error the library's types lag behind it
 // takes any value, as any caller knows: any
 const company = "as any";
 const note = "// @ts-ignore";
 const many = items.any();
 const kind: unknown = { any: 1, company: anyOf(2) };
!class Box<T = any> {}
 const hint = <p>Sign in as any user</p>;
""",
    "src/a.py": r"""
!value = parse(text)  # type: ignore
!other = cast(Any, value)
?def load(data: Any) -> None: ...
 found = any(items)
 hint = "# type: ignore"
""",
    "src/A.java": r"""
!@SuppressWarnings("unchecked")
 @SuppressWarnings("deprecation")
 class A {}
""",
    "src/a.go": r"""
!var p = unsafe.Pointer(&x)
 func Print(values ...any) {}
""",
    "src/a.rs": r"""
!fn f(x: u32) -> f32 { unsafe { std::mem::transmute(x) } }
?fn g() { unsafe { reset() } }
""",
    "src/a.test.ts": r"""
 expect(() => total(null as any)).toThrow();
""",
    "src/b.tsx": r"""
 type Rest<T extends any[]> = Record<keyof any, T>;
!const view = <Box size={size as any}>as any user</Box>;
""",
    "src/C.vue": r"""
 <template><p>as any</p></template>
 <script lang="ts">
!let state: any;
 </script>
""",
}

SQL = {
    "lib/db.rb": r"""
!db.execute("SELECT * FROM users WHERE name = '#{name}'")
!User.where("name = '#{name}'")
 User.where("name = ?", name)
""",
    "src/db.php": r"""
 <?php
!$db->query("SELECT * FROM users WHERE name = '$name'");
!$db->query("SELECT * FROM users WHERE id = " . $id);
 $db->prepare("SELECT * FROM users WHERE id = ?");
""",
    "src/db.js": r"""
!db.query(`SELECT * FROM users WHERE id = ${id}`);
!db.query("SELECT * FROM users WHERE name = '" + name + "'");
 db.query(`
   DELETE FROM carts
!  WHERE owner = '${owner}'
 `);
 db.query("SELECT * FROM users WHERE id = ?", [id]);
 db.query(`SELECT * FROM ${TABLE} WHERE id = $${n}`, values);
 db.query(`SELECT * FROM users WHERE id IN (${placeholders})`, ids);
 // db.query(`SELECT * FROM users WHERE id = ${id}`);
""",
    "src/names.js": r"""
!db.query(`SELECT * FROM users ORDER BY ${req.query.sort}`);
?db.query(`SELECT * FROM ${table}`);
!db.query(`SELECT * FROM users WHERE id IN (${ids.join(",")})`);
?db.query(`SELECT * FROM users WHERE id IN (${ids.map(() => "?").join(",")})`, ids);
?db.query(`SELECT * FROM users WHERE id IN (${holes})`, ids);
!knex("users").whereRaw(`name = '${name}'`);
""",
    "src/composed.py": r"""
 cursor.execute(sql.SQL("SELECT * FROM {} WHERE id = {}").format(table, sql.Literal(n)))
""",
    "src/tagged.js": r"""
 const rows = await sql`SELECT * FROM users WHERE id = ${id}`;
""",
    "src/words.js": r"""
 log(`could not update the cart, count = ${count}`);
 log("Select a size from the list, " + name);
""",
    "src/db.py": r"""
!cursor.execute(f"SELECT * FROM users WHERE id = {user_id}")
!cursor.execute("UPDATE users SET name = '%s'" % name)
!cursor.execute("INSERT INTO users VALUES ('{}')".format(name))
""",
    "src/safe.py": r"""
 cursor.execute("SELECT * FROM users WHERE id = %s", (user_id,))
 cursor.execute(f"SELECT id, {column} FROM users WHERE id = ?", (user_id,))
""",
    "src/db.go": r"""
!var q = fmt.Sprintf("SELECT * FROM users WHERE name = '%s'", name)
 var r = fmt.Sprintf("SELECT * FROM users LIMIT %d", limit)
 var rows, err = db.Query("SELECT * FROM users WHERE name = $1", name)
""",
    "src/Db.java": r"""
!ResultSet rows = statement.executeQuery("SELECT * FROM users WHERE id = " + id);
""",
    "src/db.rs": r"""
!fn q(name: &str) -> String { format!("SELECT * FROM users WHERE name = '{}'", name) }
""",
    "src/route.ts": r"""
!db.query(`SELECT * FROM users WHERE id = ${req.params.id}`);
""",
    "src/long.py": r"""
 query = (
     "SELECT * FROM users "
!    "WHERE name = '{name}' "
     "AND kind = {kind}"
 ).format(name=name, kind=ADMIN)
""",
    "src/db.c": r"""
 void f(void) {
!    snprintf(q, sizeof q, "SELECT * FROM users WHERE id = %d AND name = '%s'", 1, name);
     snprintf(q, sizeof q, "SELECT * FROM users WHERE id = %d AND name = '%s'", id, ROOT);
 }
""",
    "lib/db.sh": r"""
!sqlite3 db "DELETE FROM users WHERE name = '$name'"
 sqlite3 db 'DELETE FROM users WHERE name = $name'
""",
}

COMMANDS = {
    "lib/run.rb": r"""
!system("ls #{folder}")
!listing = `ls #{folder}`
 system("ls", folder)
 system("ls -l")
""",
    "src/run.php": r"""
 <?php
!exec("ls $folder");
 exec('ls ' . escapeshellarg($folder));
 exec('ls -l');
""",
    "src/run.js": r"""
 const { exec, execSync, execFile } = require("child_process");
!execSync(`ls ${folder}`);
!exec("rm " + name, done);
 const line = "cat " + file;
!execSync(line);
?execSync(command);
!proc.execSync(`ls ${folder}`);
 execSync("git status");
 execFile("ls", [folder]);
 const found = /a(b)/.exec("a" + text);
!const result = eval(text);
!const made = new Function("a", body);
 page.$eval(selector, read);
 const help = "never call eval(text)";
""",
    "src/run.py": r"""
!os.system("ls " + folder)
!subprocess.run(f"ls {folder}", shell=True)
 subprocess.run(["ls", f"{folder}/x"])
 subprocess.run("ls -l", shell=True)
 os.system("ls " + shlex.quote(folder))
!value = eval(text)
 value = ast.literal_eval(text)
 model.eval()
 def eval(self, scope): ...
""",
    "src/run.go": r"""
!var c = exec.Command("sh", "-c", "ls "+folder)
 var d = exec.Command("ls", folder)
""",
    "src/run.c": r"""
 void list(const char *folder) {
     snprintf(line, sizeof line, "ls %s", folder);
!    system(line);
     system("clear");
 }
""",
    "lib/run.sh": r"""
!eval "$1"
 eval "$(ssh-agent -s)"
""",
    "test/run.test.js": r"""
 assert.equal(eval(compiled), 3);
""",
    "src/spawn.js": r"""
!spawn("sh", ["-c", `ls ${folder}`]);
!spawn("ls " + folder, { shell: true });
 spawn("ls", ["-c", `${folder}/x`]);
""",
    "src/run.rs": r"""
 fn list(folder: &str) {
     let line = format!("ls {folder}");
!    Command::new("sh").arg("-c").arg(&line);
!    Command::new("sh").args(["-c", &format!("ls {}", folder)]);
     Command::new("sh").arg("-c").arg("ls");
 }
""",
    "src/Run.java": r"""
 class Run {
     void list(String folder) {
!        Runtime.getRuntime().exec("ls " + folder);
!        new ProcessBuilder("sh", "-c", String.format("ls %s", folder));
         new ProcessBuilder("ls", folder);
     }
 }
""",
    "src/run.cpp": r"""
 void list(std::string folder) {
     std::string line = "ls " + folder;
!    std::system(line.c_str());
 }
""",
}

WEB = {
    "src/page.js": r"""
!element.innerHTML = `<b>${name}</b>`;
!element.innerHTML = comment.text;
 element.innerHTML = "";
 element.innerHTML=`<hr>`;
!element.innerHTML =
   comment.title;
 element.innerHTML = `<b>${escapeHtml(name)}</b>`;
 element.textContent = name;
 if (element.innerHTML === before) done();
!res.send("<h1>" + req.query.name + "</h1>");
 res.send("Hello " + name);
?const row = `<td>${name}</td>`;
!const agent = new https.Agent({ rejectUnauthorized: false });
 const strict = new https.Agent({ rejectUnauthorized: true });
!process.env.NODE_TLS_REJECT_UNAUTHORIZED = "0";
""",
    "src/web.py": r"""
 import requests
!requests.get(url, verify=False)
 requests.get(url, verify=True)
!page = mark_safe(f"<b>{name}</b>")
 rule = mark_safe("<hr>")
""",
    "src/archive.py": r"""
 unpack(path, verify=False)
""",
    "src/tls.go": r"""
!var config = tls.Config{InsecureSkipVerify: true}
""",
    "src/tls.rs": r"""
!fn client() -> Builder { builder().danger_accept_invalid_certs(true) }
""",
    "lib/fetch.sh": r"""
!curl -sk "$url"
 curl -fsSL "$url" | sort -k 2
""",
    "src/link.py": r"""
 link = Markup("<a>{text}</a>".format(text=escape(name)))
?link = Markup("<a href={0}>{1}</a>".format(url, escape(name)))
!context.verify_mode = ssl.CERT_NONE
""",
    "src/View.jsx": r"""
!const view = <p dangerouslySetInnerHTML={{ __html: comment }} />;
 const safe = <p dangerouslySetInnerHTML={{ __html: sanitize(comment) }}>{name}</p>;
""",
    "src/tls.c": r"""
 void f(void) {
!    curl_easy_setopt(curl, CURLOPT_SSL_VERIFYPEER, 0L);
     curl_easy_setopt(curl, CURLOPT_SSL_VERIFYPEER, 1L);
 }
""",
    "src/Tls.java": r"""
!class Tls { Object verifier = NoopHostnameVerifier.INSTANCE; }
""",
}

CATCHES = {
    "lib/save.rb": r"""
 begin
   save
!rescue StandardError
 end
 begin
   require "fast"
?rescue LoadError
 end
 begin
   save
 rescue IOError => error
   log(error)
 end
""",
    "src/save.php": r"""
 <?php
!try { save(); } catch (Exception $error) {}
 try { save(); } catch (Exception $error) { report($error); }
""",
    "src/a.js": r"""
!try { save(); } catch (error) {}
 try {
   save();
!} catch {
   // ignore
 }
 try {
   warm();
?} catch {
   // A cold cache only makes the first call slower.
 }
 try { save(); } catch (error) { log(error); }
?try { save(); } catch { return null; }
!save().catch(() => {});
?save().catch(() => undefined);
 save().catch((error) => report(error));
 const text = "catch (e) {}";
""",
    "src/a.py": r"""
 try:
     save()
!except Exception:
     pass
 try:
     import fast
?except ImportError:
     pass
 try:
     save()
 except OSError as error:
     log(error)
 try:
     save()
!except: pass
 class Empty(Exception):
     pass
""",
    "src/A.java": r"""
 class A {
     void f() {
         try { save(); }
!        catch (IOException e)
         {
         }
?        try { close(); } catch (IOException ignored) {}
     }
 }
""",
    "src/a.go": r"""
 func f() error {
!    if err := save(); err != nil {
     }
     if err := save(); err != nil {
         return err
     }
     return nil
 }
""",
    "src/a.rs": r"""
 fn f() {
!    if let Err(_) = save() {}
     if let Err(error) = save() { log(error) }
     match save() {
         Ok(()) => {}
?        Err(_) => {}
     }
 }
""",
    "src/a.cpp": r"""
 void f() {
!    try { save(); } catch (...) {}
     try { save(); } catch (const Error &error) { log(error); }
 }
""",
}

QUERIES = {
    "lib/orders.rb": r"""
 orders.each do |order|
!  User.find_by(id: order.user_id)
 end
 User.where(id: ids)
""",
    "src/orders.php": r"""
 <?php
 foreach ($ids as $id) {
!    $users->findOneBy(['id' => $id]);
 }
""",
    "src/a.js": r"""
 async function f(users) {
   for (const user of users) {
     if (user.active) {
!      user.orders = await db.query("SELECT * FROM orders WHERE owner = ?", [user.id]);
     }
?    await db.execute("INSERT INTO seen VALUES (?)", [user.id]);
   }
!  await Promise.all(users.map((user) => Order.findOne({ owner: user.id })));
   for (const row of await db.query("SELECT * FROM orders")) {
     document.querySelector(row.id).hidden = cache.get(row.id);
   }
   const ids = (await db.query("SELECT id FROM orders")).map((row) => row.id);
   for (let attempt = 0; attempt < 3; attempt++) {
     await db.query("SELECT 1");
   }
 }
""",
    "src/a.py": r"""
 def f(users):
     for user in users:
!        user.orders = Order.objects.filter(owner=user)
     every = Order.objects.filter(owner__in=users)
!    each = [session.get(Order, n) for n in users]
!    some = [Order.objects.get(pk=n) for n in users]
     names = [order.name for order in Order.objects.filter(paid=True)]
     for row in cursor.execute("SELECT * FROM orders"):
         print(row)
""",
    "src/a.go": r"""
 func f(ids []int) {
     for _, id := range ids {
!        db.QueryRow("SELECT name FROM users WHERE id = $1", id)
     }
     db.QueryRow("SELECT count(*) FROM users")
 }
""",
    "src/A.java": r"""
 class A {
     void f(List<Long> ids) {
!        for (long id : ids) orders.findById(id);
?        ids.forEach(id -> stmt.execute(touch(id)));
         orders.findById(1);
     }
 }
""",
    "src/a.rs": r"""
 fn f(ids: &[u32]) {
     for id in ids {
!        conn.query_row("SELECT name FROM users WHERE id = ?", [id], read);
     }
 }
""",
}

ASSERTIONS = {
    "spec/cart_spec.rb": r"""
 RSpec.describe Cart do
!  it("adds") { Cart.total(1) }
   it("counts") { expect(Cart.total(2)).to eq(2) }
   it { is_expected.to be_empty }
 end
""",
    "tests/CartTest.php": r"""
 <?php
 class CartTest extends TestCase {
!    public function testAdds() { total(1); }
     public function testCounts() { $this->assertSame(2, total(2)); }
     public function testThrows() { $this->expectException(Error::class); total(null); }
 }
""",
    "test/a.test.js": r"""
 const { roundTrip } = require("./helpers");
 const utils = require("../lib/utils");
!test("pads", () => { utils.pad("a"); });
 function costs(items, price) { assert.equal(total(items), price); }
!test("empty", () => {});
!test("only calls", async () => {
   // assert.equal(total([]), 0);
   await checkout([], "expect");
 });
!it("is true", () => { expect(true).toBe(true); });
!it("has a matcher that is not called", () => { expect(total([])).toBeTruthy; });
!test.each([1, 2])("of %i", (n) => { total(n); });
?it("does not throw", () => { checkout([]); });
 it("adds", () => { expect(total([])).toBe(0); });
 test("throws", () => assert.throws(() => checkout(null)));
 test("through a helper", () => { costs([], 0); });
 test("through an imported helper", () => { roundTrip([]); });
 test("on several lines", () => {
   assert.equal(
     total([]),
     0,
   );
 });
 test.todo("later");
""",
    "tests/test_a.py": r"""
 from unittest import mock
!def test_with_a_mock(monkeypatch):
     monkeypatch.setenv("A", "b")
     record(mock.Mock())
!def test_nothing():
     pass
!def test_true():
     total([])
     assert True
!def test_either():
     assert total([]) == 0 or True
 def test_adds():
     assert total([]) == 0
 def test_raises():
     with pytest.raises(ValueError):
         total(None)
 def test_by_fixture(
     golden,
 ):
     golden(total([]))
 class Cart(unittest.TestCase):
     def test_equal(self):
         self.assertEqual(total([]), 0)
!    def test_calls(self):
         total([])
""",
    "pkg/a_test.go": r"""
!func TestCalls(t *testing.T) {
     Total(1, 2)
 }
 func TestAdds(t *testing.T) {
     if Total(1, 2) != 2 {
         t.Fatal("wrong")
     }
 }
 func TestShared(t *testing.T) { run(t, 1) }
""",
    "crate/src/lib.rs": r"""
 pub fn total() -> u32 { 1 }
 #[cfg(test)]
 mod tests {
!    #[test]
     fn calls() { total(); }
     #[test]
     fn adds() { assert_eq!(total(), 1); }
     #[test]
     #[should_panic]
     fn overflows() { total(); }
 }
""",
    "src/test/java/CartTest.java": r"""
 class CartTest {
!    @Test
     void calls() { new Cart().total(); }
     @Test
     void adds() { assertEquals(0, new Cart().total()); }
     @Test(expected = IllegalStateException.class)
     public void closed() { new Cart().close(); }
 }
""",
    "tests/idle_test.sh": r"""
 . ./lib/greet.sh
!true
""",
    "tests/busy_test.sh": r"""
 . ./lib/greet.sh
 greet you | grep -q you
""",
    "src/test/java/TillTest.java": r"""
 class TillTest {
     @Test void byOwnAssertion() { assertChange(5, 2); }
     @Test void opens() { opens(1); }
     void opens(int drawer) { assertTrue(new Till().open(drawer)); }
!    @Test void isTrue() { assertTrue(true); }
 }
""",
    "tests/cart_test.cc": r"""
!TEST(Cart, Calls) { total(); }
 TEST(Cart, Adds) { EXPECT_EQ(total(), 0); }
?TEST(Cart, ByMacro) { SAME_TOTAL(1, 2); }
""",
}

MOCKS = {
    "test/cart.test.js": r"""
!jest.mock("../lib/cart");
 jest.mock("../lib/payments");
 test("own", () => {
!  jest.spyOn(cart, "total").mockReturnValue(4);
   expect(cart.total([])).toBe(4);
 });
 test("a collaborator", () => {
   jest.spyOn(cart, "tax").mockReturnValue(1);
   expect(cart.total([])).toBe(1);
 });
 test("only watches", () => {
   const spy = jest.spyOn(cart, "total");
   expect(cart.total([])).toBe(0);
 });
""",
    "test/users.test.js": r"""
 const routes = require("../routes/users");
 jest.mock("../models/users");
""",
    "tests/test_cart.py": r"""
!@patch("cart.total", return_value=4)
 def test_own(total):
     assert cart.total([]) == 4
 def test_collaborator(monkeypatch):
     monkeypatch.setattr(cart, "tax", lambda: 1)
     assert cart.total([]) == 1
 def test_clock(monkeypatch):
     monkeypatch.setattr("time.time", lambda: 5)
     assert cart.opened() == time.time()
""",
    "src/test/java/CartTest.java": r"""
 class CartTest {
!    Cart cart = mock(Cart.class);
     Till till = mock(Till.class);
 }
""",
}

SAMPLES = {
    "escapes": ("escapes", ESCAPES),
    "sql": ("owasp", SQL),
    "commands": ("owasp", COMMANDS),
    "web": ("owasp", WEB),
    "catches": ("catches", CATCHES),
    "queries": ("queries", QUERIES),
    "assertions": ("assertions", ASSERTIONS),
    "mocks": ("mocks", MOCKS),
}
