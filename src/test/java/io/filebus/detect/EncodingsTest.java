package io.filebus.detect;

import static io.filebus.detect.Detecting.detect;
import static io.filebus.format.Samples.source;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.layout.FormatType;
import io.filebus.layout.Layout;
import java.io.IOException;
import java.nio.charset.Charset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EncodingsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            windows-1250 | Łódź Świdnica Dąbrowa Górnicza
            windows-1250 | Wrocław
            windows-1250 | Michał
            windows-1250 | ŚRUBA ŁĄCZĄCA
            windows-1250 | Plzeň Šťastný Dvořák
            ISO-8859-2   | śruba łącząca wąż
            IBM852       | śruba łącząca wąż
            windows-1252 | José Müller Søren François
            windows-1252 | £25
            windows-1252 | 20°C
            windows-1252 | it’s 5 €
            ISO-8859-15  | œuf cœur sœur
            IBM850       | Größe Müller Köln Straße
            x-MacRoman   | Größe Müller Köln Straße
            windows-1251 | Болт оцинкованный Москва
            KOI8-R       | Болт оцинкованный Москва
            IBM866       | Болт оцинкованный Москва
            windows-1253 | Άνοιξη παραγγελία Αθήνα
            windows-1254 | İstanbul sipariş ağırlık
            windows-1255 | הזמנה חדשה ירושלים
            windows-1256 | طلب جديد القاهرة
            windows-1257 | užsakymas Šiauliai Klaipėda kiekį
            Shift_JIS    | 東京の注文 ボルト
            EUC-JP       | 東京の注文 ボルト
            GBK          | 北京市 订单 数量
            Big5         | 台北市 訂單 數量
            EUC-KR       | 서울 주문 수량
            TIS-620      | คำสั่งซื้อ กรุงเทพ
            UTF-8        | Łódź
            UTF-16LE     | 東京の注文
            UTF-16BE     | Łódź
            UTF-32LE     | Łódź
            """)
    void decodesWhatWasWritten(String charset, String words) {
        String text = "id;name\r\n1;" + words + "\r\n";
        byte[] bytes = text.getBytes(Charset.forName(charset));
        assertThat(new String(bytes, detect(bytes, null).format().charset())).isEqualTo(text);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void aByteOrderMarkIsProofAndNoPartOfTheFirstName(String charset) {
        Detection found = detect("\ufeff\"sku\",qty\nA,1\n".getBytes(Charset.forName(charset)), "windows-1250");
        assertThat(found.format().encoding()).isEqualTo(charset);
        assertThat(Detecting.columns(found)).isEqualTo("sku:String qty:Integer");
    }

    @Test
    void staysUtf8WhereverTheSampleCutsACharacter() {
        for (int shift = 0; shift < 3; shift++) {
            String text = "t" + "x".repeat(shift) + "\n" + "日本語".repeat(Sample.SIZE / 4);
            assertThat(detect(text).format().encoding()).isEqualTo("UTF-8");
        }
    }

    @Test
    void asciiSettlesNothingAndALateByteDoes() throws IOException {
        String ascii = "id,t\n" + "1,plain\n".repeat(30_000);
        assertThat(detect(ascii).asciiOnly()).isTrue();
        Detection late = Detector.settle(source((ascii + "2,é\n").getBytes(ISO_8859_1)), Layout.UNKNOWN, null);
        assertThat(late.format().encoding()).isEqualTo("windows-1252");
        assertThat(late.asciiOnly()).isFalse();
        assertThat(Encodings.provenUnicode(source((ascii + "2,é\n").getBytes(UTF_8))))
                .isEqualTo("UTF-8");
        assertThat(Encodings.provenUnicode(source((ascii + "2,é\n").getBytes(ISO_8859_1))))
                .isNull();
    }

    @Test
    void aBadByteDoesNotGarbleGoodAccents() {
        byte[] bytes = "id,t\n1,caf\u00c3\u00a9\n2,th\u00e9\n3,g\u00e2teau\n".getBytes(ISO_8859_1);
        Detection found = detect(bytes, null);
        assertThat(found.format().encoding()).isEqualTo("UTF-8");
        assertThat(found.notes()).anyMatch(note -> note.contains("Line 3"));
    }

    @Test
    void theHintDecidesWhatTheBytesLeaveOpen() {
        byte[] bytes = "id,t\n1,crème\n".getBytes(ISO_8859_1);
        assertThat(detect(bytes, null).format().encoding()).isEqualTo("windows-1252");
        assertThat(detect(bytes, "windows-1250").format().encoding()).isEqualTo("windows-1250");
        assertThat(detect("id,t\n1,crème\n".getBytes(UTF_8), "windows-1250")
                        .format()
                        .encoding())
                .isEqualTo("UTF-8");
    }

    @Test
    void namesACloseRunnerUp() {
        byte[] bytes = "id;t\n1;Śląsk\n".getBytes(Charset.forName("ISO-8859-2"));
        assertThat(detect("id;t\n1;Dąbrowa\n".getBytes(Charset.forName("windows-1250")), null)
                        .warnings())
                .anyMatch(note -> note.contains("is close") && note.contains("Dąbrowa"));
        assertThat(detect(bytes, null).format().encoding()).isEqualTo("ISO-8859-2");
    }

    @Test
    void knowsEbcdic() {
        byte[] bytes = "A001 BOLT     00120\nA002 NUT      00075\n".getBytes(Charset.forName("IBM037"));
        assertThat(detect(bytes, null).format().encoding()).isEqualTo("IBM037");
    }

    @ParameterizedTest
    @CsvSource({
        "windows-1257, Izraēla",
        "IBM850, Österreich",
        "x-MacRoman, Ägypten",
        "windows-1252, Índia Vietnã",
        "windows-1250, Curaçao Mađarska",
        "windows-1254, Åland Mısır",
        "IBM852, Dżibuti"
    })
    void aFewWordsAreReadRightOrWithTheirDoubt(String charset, String words) {
        byte[] bytes = ("id;name\n1;" + words + "\n").getBytes(Charset.forName(charset));
        Detection found = detect(bytes, null);
        assertThat(found.warnings()).anyMatch(note -> note.contains("is close") && note.contains("format.encoding"));
        assertThat(found.lastingEncoding()).isNull();
        assertThat(new String(bytes, detect(bytes, charset).format().charset())).contains(words);
    }

    @Test
    void aStrayNullLeavesTextAsText() {
        assertThat(detect("The line stops at noon today.\0\nIt starts again on Monday, as planned.\n")
                        .format()
                        .type())
                .isEqualTo(FormatType.TEXT);
        assertThat(detect("id   name \n1    Ann\0 \n2    Robin\n").format().type())
                .isEqualTo(FormatType.FIXED);
        assertThat(detect("id,name\n1,Ann\0\n").format().type()).isEqualTo(FormatType.CSV);
        assertThat(detect("RIFF\0\2\0\0WAVEfmt \20\0\0\0\1").format().type()).isEqualTo(FormatType.BINARY);
        assertThat(detect("a\0b").format().type()).isEqualTo(FormatType.BINARY);
    }
}
