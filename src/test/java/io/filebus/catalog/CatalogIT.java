package io.filebus.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.layout.Emission;
import io.filebus.project.AfterRead;
import io.filebus.project.Documents;
import io.filebus.testing.Feed;
import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import jakarta.json.JsonObject;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The assistant's steps over REST. */
class CatalogIT {
    private final Server server = Server.shared();
    private final Rest rest = server.rest();
    private final Feed feed = new Feed(server);

    private Rest.Answer call(String step, Object body) {
        return rest.post("/catalog/" + step, body instanceof Plan plan ? Documents.write(plan) : body.toString());
    }

    private String stored(String file) {
        return "{'connection':'%s','file':'%s','project':'%s'}".formatted(feed.name(), file, feed.name());
    }

    private Plan suggest(String file) {
        return Documents.read(call("suggest", stored(file)).ok().body(), Plan.class);
    }

    private void drop(String file, String content) {
        feed.drop(file, content.getBytes(Charset.forName("windows-1250")), Instant.now());
    }

    private List<String> statuses(Plan plan) {
        return call("review", plan).ok().json().getJsonArray("objects").getValuesAs(JsonObject.class).stream()
                .map(object -> object.getString("status"))
                .toList();
    }

    private void runWithoutWaiting() {
        String saved = rest.get(feed.path("")).ok().body();
        feed.save(saved.replace("\"mask\"", "\"settleSeconds\":0,\"mask\"")).runWell();
    }

    @Test
    void goesFromAFileToADisabledProjectThatLoadsTomorrowsFileToo() {
        drop("in/stock-01.csv", "Stan magazynu\n\nTowar;Cena\nŻółta gęś;2,50\nŚruba;7,25\n");
        drop("in/stock-01.csv.ok", "");
        List<String> before = feed.tree();

        assertThat(rest.get("/catalog/connections/" + feed.name() + "?folder=in&filter=STOCK")
                        .ok()
                        .json()
                        .getInt("total"))
                .isEqualTo(2);
        assertThat(call("detect", stored("in/stock-01.csv")).ok().body())
                .contains("windows-1250", "\"headerRow\":3", "Żółta gęś;2,50", "\"detected\":{");
        assertThat(call("preview", stored("in/stock-01.csv")).ok().body())
                .contains("{\"Towar\":\"Śruba\",\"Cena\":7.25}");
        Plan plan = suggest("in/stock-01.csv");
        assertThat(plan).extracting(Plan::mask, Plan::folder).containsExactly("*.csv", "in");
        assertThat(plan.afterRead().action()).isEqualTo(AfterRead.Action.MOVE);
        assertThat(statuses(plan)).containsOnly("CREATE");
        assertThat(call("review", plan).json().getJsonArray("firings")).hasSize(5);

        assertThat(call("install", plan.withTarget(new Plan.Target("nowhere", "t", null, null)))
                        .status())
                .isEqualTo(400);
        assertThat(rest.get(feed.path("")).status()).isEqualTo(404);
        assertThat(call("install", plan).ok().json().getBoolean("enabled")).isFalse();
        assertThat(call("install", plan.withBasedOn(0)).status()).isEqualTo(409);
        assertThat(feed.tree()).isEqualTo(before);

        drop("in/stock-02.csv", "Towar;Cena\nKlej;1,00\n");
        runWithoutWaiting();
        assertThat(feed.rows())
                .hasSize(3)
                .contains("{'Towar':'Żółta gęś','Cena':2.50}", "{'Towar':'Klej','Cena':1.00}");

        feed.awaitTree("in/processed/stock-01.csv", "in/processed/stock-02.csv", "in/stock-01.csv.ok");
        Plan again = suggest("in/processed/stock-02.csv");
        assertThat(again.folder()).isEqualTo("in");
        assertThat(statuses(again)).containsExactly("CUSTOMISED", "UPDATE", "UPDATE");
        assertThat(call("install", again).ok().body()).contains("settleSeconds");
    }

    @Test
    void splitsLinesByEachFilesOwnHeaderUnderAnyEnvelopeNames() {
        drop("a.csv", "id;note\n1;\"two\nlines\"\n");
        Plan plan = suggest("a.csv")
                .withEmission(Emission.LINE)
                .withEnvelope(new Plan.Envelope("plik", "note", "wiersz", "tresc"));
        String project = call("install", plan).ok().body();
        assertThat(call("buses", project).ok().json().keySet()).containsExactly("read", "split", "keep");

        drop("b.csv", "note;id\nswapped;2\n");
        runWithoutWaiting();
        assertThat(feed.rows())
                .containsExactlyInAnyOrder(
                        "{'plik':'a.csv','wiersz':2,'id':1,'note':'two\\nlines'}",
                        "{'plik':'b.csv','wiersz':2,'id':2,'note':'swapped'}");
    }

    @Test
    void asksForAnOpenDecimalMarkInLineModeAndRemembersTheAnswer() {
        drop("a.csv", "sku;weight\nA;1.234\nB;2.500\n");
        Plan plan = suggest("a.csv").withEmission(Emission.LINE);
        assertThat(call("install", plan).json().getString("field")).isEqualTo("format.decimalSeparator");
        Plan answered = plan.withFormat(plan.format().withDecimalSeparator(",").withFooterRows(0));
        call("install", answered).ok();
        assertThat(suggest("a.csv")).isEqualTo(answered);
    }

    @Test
    void looksAtSamplesAndAtUnfinishedDrafts() {
        String data = Base64.getEncoder().encodeToString("<a><b>1</b><b>2</b></a>".getBytes(StandardCharsets.UTF_8));
        assertThat(call("preview", "{'data':'" + data + "'}").ok().body()).contains("[{\"b\":1},{\"b\":2}]");
        JsonObject pasted = call("detect", "{'text':'sku|qty\\nŻ|1\\n'}").ok().json();
        assertThat(pasted.getJsonObject("layout").getJsonObject("format"))
                .containsKey("delimiter")
                .doesNotContainKey("encoding");
        assertThat(call("preview", "{'text':'a','format':{'encoding':'none'}}")
                        .json()
                        .getString("field"))
                .isEqualTo("format.encoding");
        assertThat(call("detect", stored("missing.csv")).json().getString("field"))
                .isEqualTo("file");
        drop("empty.csv", "");
        assertThat(call("suggest", stored("empty.csv")).body()).contains("is empty");
        assertThat(call("detect", stored("../../keys")).body()).contains("outside the file roots");

        drop("a.csv", "id,qty\n1,5\n2,50\n");
        JsonObject buses =
                call("buses", "{'operators':[" + feed.input("") + """
                        ,{'name':'size','type':'switch','from':'in','cases':[{'name':'big','condition':'qty > 10'}]},
                        {'name':'broken','type':'filter','from':'in','condition':'nothing > 1'}]}""").ok().json();
        assertThat(buses.getJsonObject("size.big").get("rows")).hasToString("[{\"id\":2,\"qty\":50}]");
        assertThat(buses.getJsonObject("size.default").get("rows")).hasToString("[{\"id\":1,\"qty\":5}]");
        assertThat(buses.getJsonObject("broken").getString("error")).contains("nothing");

        drop("b.txt", "one");
        drop("c.txt", "two");
        assertThat(call("buses", "{'operators':[" + feed.input("'mask':'*.txt','format':{'type':'text'}") + "]}")
                        .ok()
                        .json()
                        .getJsonObject("in")
                        .getJsonArray("rows")
                        .getValuesAs(JsonObject.class))
                .extracting(row -> row.getString("textData"))
                .containsExactly("one", "two");
    }
}
