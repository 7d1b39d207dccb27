package io.filebus.read;

import static io.filebus.format.xlsx.Books.book;
import static io.filebus.format.xlsx.Books.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.bus.BusColumn;
import io.filebus.bus.Portion;
import io.filebus.bus.Portions;
import io.filebus.bus.RefusedException;
import io.filebus.layout.Emission;
import io.filebus.layout.FormatType;
import io.filebus.layout.Layout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A line is left out only on proof, and none that is no data ends as a row. In the tables, a slash ends a line. */
class ReportReadingTest {
    private static final int SEEDS = Integer.getInteger("filebus.seeds", 120);

    static Read read(String lines, String layout) throws IOException {
        return Read.of(lines.replace('/', '\n') + "\n", layout);
    }

    @ParameterizedTest
    @EnumSource(names = {"CSV", "FIXED", "XLSX"})
    void aReportGivesItsTableOrFailsAndMostlyGivesIt(FormatType type) throws IOException {
        int read = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            var report = new RandomReport(seed, type);
            for (String layout : List.of("{}", report.layout())) {
                try {
                    Read result = Read.of(report.bytes(), Read.settings(layout));
                    if (result.rejects().isEmpty()) {
                        assertThat(result.rows())
                                .as("seed %d under %s:%n%s", seed, layout, report)
                                .isEqualTo(report.rows);
                        read++;
                    }
                } catch (RefusedException e) {
                    assertThat(e.getMessage()).as("seed %d", seed).containsPattern("Line \\d+.*format\\.");
                }
            }
        }
        assertThat(read).isGreaterThan(2 * SEEDS * 4 / 5);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
        t;due/a;12.50 CR/b;3.25 DR/c;40.00 CR/Total;49.25 CR                           => a|12.50 b|-3.25 c|40.00 => 5
        t;due/a;12,50 Haben/b;3,25 Soll/c;4,00 Haben/Summe;13,25 Haben                 => a|12.50 b|-3.25 c|4.00 => 5
        t;due/a;Fr. 12.50/b;Fr. 3.25/t;due/c;Fr. 4.00/Total;Fr. 19.75                  => a|12.50 b|3.25 c|4.00 => 4 6
        t;due/a;１２５０円/b;３２５円/c;４００円/合計;１９７５円                             => a|1250 b|325 c|400 => 5
        zone,qty/N,1/N,2/Subtotal,3/S,4/S,5/Subtotal,9/Total,12                        => N|1 N|2 S|4 S|5 => 4 7 8
        zone,shop,qty/N,a,1/N,b,2/N total,,3/S,c,4/S total,,4                          => N|a|1 N|b|2 S|c|4 => 4 6
        ad,cost/a,1/b,2/Total: ads,3/Total: account,9                                  => a|1 b|2 => 4 5
        ad,cost/a,1/b,2/Total cost,3                                                   => a|1 b|2 => 4
        id,qty/1,10.25/2,20.50/3,4.00/,34.75                                           => 1|10.25 2|20.50 3|4.00 => 5
        day,text,sum,rest/2026-03-02,Rent,-5,45/2026-03-31,Closing balance,,45         => 2026-03-02|Rent|-5|45 => 3
        day;text;sum/02.03.2026;Miete;-5/03.03.2026;Lohn;7/;Endsaldo;97                => 2026-03-02|Miete|-5 2026-03-03|Lohn|7 => 4
        day,t,due/2026-03-02,a,5/2026-03-03,b,6/2026-03-31,Closing balance,97          => 2026-03-02|a|5 2026-03-03|b|6 => 4
        day,t,due/2026-03-01,Opening balance,86/2026-03-02,a,5/2026-03-31,Closing balance,91 => 2026-03-02|a|5 => 2 4
        day,t,due/2026-03-31,Closing balance,91/2026-03-02,a,5/2026-03-01,Opening balance,86 => 2026-03-02|a|5 => 2 4
        clip,title,views/Total,,155/a,One,120/b,Two,35                                 => a|One|120 b|Two|35 => 2
        part;site;t;qty/A;10;x;15/B;10;y;206/*;10;;221/C;20;z;4/*;20;;4/**;;;225       => A|10|x|15 B|10|y|206 C|20|z|4 => 4 6 7
        id;qty/--;---/1;5/2;6/(2 filas)                                                => 1|5 2|6 => 2 5
        name/------/Ann/Bo/(2 rows)                                                    => Ann Bo => 2 5
        id,qty/:---,---:/1,5/2,6                                                       => 1|5 2|6 => 2
        SQL> select a, b from t;//A,B/1,x/2,y//SQL> spool off                          => 1|x 2|y => 1 7
        HDR;20260314/D;a;1/D;b;2/D;c;4/TRL;3                                           => D|a|1 D|b|2 D|c|4 => 1 5
        t,qty,due/a,1,5/b,2,7/Anzahl Sätze: 2,,                                        => a|1|5 b|2|7 => 4
        t,qty,due/a,1,5/b,4,7/Number of records,2,                                     => a|1|5 b|4|7 => 4
        t,qty,due/a,1,5/b,2,7/Fin du rapport,,                                         => a|1|5 b|2|7 => 4
        t;qty/a;1/b;2/Ende der Liste                                                   => a|1 b|2 => 4
        t,qty,due/a,1,5/b,2,7/Erstellt am 14.03.2026,,                                 => a|1|5 b|2|7 => 4
        K-17;Anna;01.03.2026;2;15 EUR//day;t;due/14.03.2026;a;5/15.03.2026;b;7         => 2026-03-14|a|5 2026-03-15|b|7 => 1
        Stock,,Page 1/id,t,qty/1,a,5/2,b,6/Stock,,Page 2/id,t,qty/3,c,7                => 1|a|5 2|b|6 3|c|7 => 1 5 6
        `# a/# b, c/# d e f/#/# g/sku,qty/#4711,1/# by hand, twice/B,2/# end`          => `#4711|1 B|2` => 1 8 10
        sku,qty/A,1/-----,---/B,2//2 rows selected.                                    => A|1 B|2 => 3 6
        name,city/Ann,Oslo/Bo,Rome//Staff/All rights are with the firm                 => Ann|Oslo Bo|Rome => 5 6
        ;site;part;qty/;10;A;15/;10;B;206/*;10;;221/;20;C;4/;20;D;5/*;20;;9/**;;;230   => 10|A|15 10|B|206 20|C|4 20|D|5 => 4 7 8
        HDR,20260314,ACME/D,a,1/D,b,2/D,c,4/TRL,3,7                                    => D|a|1 D|b|2 D|c|4 => 1 5
        H,ORDERS,20260314/D,a,1/D,b,2/D,c,4/T,3,7                                      => D|a|1 D|b|2 D|c|4 => 1 5
        day,t,due,rest/2026-03-02,a,5,15/2026-03-02,Saldo do dia,,15/2026-03-03,b,6,21/2026-03-04,c,1,22 => 2026-03-02|a|5|15 2026-03-03|b|6|21 2026-03-04|c|1|22 => 3
        zone,t,qty/N,a,1/,b,2/N Total,,3/S,c,4/,d,5/S Total,,9/Grand Total,,12         => N|a|1 |b|2 S|c|4 |d|5 => 4 7 8
        支店,品,数/東京,a,5/東京,b,6/東京 計,,11/大阪,c,7/大阪,d,2/大阪 計,,9            => 東京|a|5 東京|b|6 大阪|c|7 大阪|d|2 => 4 7
        t,qty,due/a,2,10.00/b,4,20.00/c,9,60.00/Average,5,30.00                        => a|2|10.00 b|4|20.00 c|9|60.00 => 5
        no,due,cur/A,1.50,EUR/B,2.00,USD/C,4.25,EUR/Total EUR,5.75,EUR/Total USD,2.00,USD => A|1.50|EUR B|2.00|USD C|4.25|EUR => 5 6
        no,t,due,cur/A,x,11.50,CHF/B,y,2.00,GBP/C,z,4.25,CHF/*,,15.75,CHF/,,2.00,GBP    => A|x|11.50|CHF B|y|2.00|GBP C|z|4.25|CHF => 5 6
        no,t,due,cur/A,x,11.50,EUR/B,y,4.25,EUR/,,15.75,EUR                            => A|x|11.50|EUR B|y|4.25|EUR => 4
        acct,t,due/4100,x,12.00/4100,y,-2.00/* 4100,,10.00                             => 4100|x|12.00 4100|y|-2.00 => 4
        who,t,hours/Ann,a,09:30/Bo,b,08:45/Cy,c,07:00/Total,,25:15                     => Ann|a|09:30:00 Bo|b|08:45:00 Cy|c|07:00:00 => 5
        day,t,due/2026-03-02,a,7.00/,,7.00                                             => 2026-03-02|a|7.00 => 3
        01;Bank;14.03.2026/02;a;1,50/02;b;2,25/99;2;3,75                               => 02|a|1.50 02|b|2.25 => 1 4
        H|PAY|20260314/D|1|a|1.50/D|2|b|2.25/T|4|3.75                                  => D|1|a|1.50 D|2|b|2.25 => 1 4
        no,firm,due/1,2,3/1,Acme,5/2,Bolt,7                                            => 1|Acme|5 2|Bolt|7 => 2
        zone,t,2026,/,,qty,due/N,a,1,5/S,b,2,7/W,c,4,9                                 => N|a|1|5 S|b|2|7 W|c|4|9 => 2
        t,qty/****,***/a,1/b,2/****,***                                                => a|1 b|2 => 2 5
        品,名,数/a,x,1/b,y,2/c,z,4/合  计,,7                                           => a|x|1 b|y|2 c|z|4 => 5
        Tag;Text;Betrag/02.03.2026;a;5/13.03.2026;b;7/;Umsatztotal;12                  => 2026-03-02|a|5 2026-03-13|b|7 => 4
        t,qty/a,1/b,2/c,4/T O T A L,7                                                  => a|1 b|2 c|4 => 5
        ┌────┬─────┐/│ id │ qty │/├────┼─────┤/│ 1  │ 5   │/│ 2  │ 6   │/└────┴─────┘  => 1|5 2|6 => 1 3 6
        no,day,t,due,rest/4711,2026-03-01,Balance brought forward,,10/4711,2026-03-02,a,5,15/4711,2026-03-03,b,6,21 => 4711|2026-03-02|a|5|15 4711|2026-03-03|b|6|21 => 2
        zone,due,qty/N,10.50,3/E,20.25,4/S,5.10,6/\\N,35.85,13                         => N|10.50|3 E|20.25|4 S|5.10|6 => 5
        no,day,kind,due/7,2026-03-02,Deposit,5/12,2026-03-03,Balance,9/15,2026-03-04,Deposit,6/,,Balance,20 => 7|2026-03-02|Deposit|5 12|2026-03-03|Balance|9 15|2026-03-04|Deposit|6 => 5
        zone,due,qty/N,10.50,3/E,20.25,4/S,5.10,6/NULL,35.85,13                        => N|10.50|3 E|20.25|4 S|5.10|6 => 5
        t,due/a,33.33/b,33.33/c,33.33/Total,100.00                                     => a|33.33 b|33.33 c|33.33 => 5
        zone,t,due/N,a,33.33/N,b,33.33/N total,,66.67/S,c,16.67/S,d,16.67/S total,,33.33/Grand total,,100.00 => N|a|33.33 N|b|33.33 S|c|16.67 S|d|16.67 => 4 7 8
        id,t,qty/1,a,1/2,b,2/T,2,3                                                     => 1|a|1 2|b|2 => 4
        """)
    void whatIsProvedIsLeftOutAndAccountedFor(String lines, String rows, String leftOut) throws IOException {
        Read read = read(lines, "{}");
        assertThat(read.cleanRows()).containsExactly(rows.split(" "));
        for (String line : leftOut.split(" ", -1)) {
            assertThat(read.notes()).containsPattern("([Ll]ine|:|,) " + line + "\\b");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
        firm,qty/Shell,1/BP,2/Total Energies,4          => Total Energies|4
        firm,land,qty/Shell,NL,1/BP,GB,2/Total,FR,9     => Total|FR|9
        firm,qty/Puma,1/Fila,2/New Balance,3            => New Balance|3
        firm,qty/a,1/b,2/c,3                            => c|3
        firm,land,qty/a,NL,1/b,GB,2/Printed Circuits 24,, => Printed Circuits 24||
        firm,land,qty/a,NL,1/b,GB,2/Copyright Agency,,  => Copyright Agency||
        town,qty,open,map,day/Ely,1,maybe,,/Rye,2,yes,no,no/Wye,3,no,no,yes/Hay,4,no,yes,no => Ely|1|maybe||
        sku,net,tax/Bolt,TBD,TBD/A,1,2/B,3,4            => Bolt|TBD|TBD
        `# sku,qty/A,1/B,2`                             => A|1
        item,qty,price/Soap,4,1.20/Comb,2,3.10/Rinse Total,6,4.00 => Rinse Total|6|4.00
        bill,kind,due/A1,Deposit,100/A1,Balance,400/A2,Deposit,50/A2,Balance,250 => A2|Balance|250
        name,place,club,goals/Ann,Keeper,Ely,3/Bo,Keeper,Rye,0/Di,Forward,,5 => Di|Forward||5
        town,land,people/Izmir,TR,4300/Konya,TR,2200/Soma,TR,110 => Soma|TR|110
        brand,stations/Shell,310/Esso,190/Total,150     => Total|150
        name,amount/Total,5                             => Total|5
        no,kind,due/4711,Closing balance,5/4712,Closing balance,7 => 4712|Closing balance|7
        id,loss,due/1,Partial,5/2,Total,6/3,Partial,9/4,Total,12 => 4|Total|12
        day,t,ref,due/2026-03-01,Rent,R1,-5/2026-03-03,TOTAL,,-12/2026-03-04,Lidl,R4,-6 => 2026-03-03|TOTAL||-12
        title,by,year/Emma,Austen,1815/Dune,Herbert,1965/End of Watch,King, => End of Watch|King|
        title,by,year/Emma,Austen,1815/A Room of Her Own,,/The Big Sleep,Chandler,1939 => A Room of Her Own||
        task,by,hours/Plan,Ann,3/Test,Cy,2/Note: call them,Di, => Note: call them|Di|
        `ref,t,qty/# 12,a,5/# 13,b,6/# 14,c,/# 15,d,8`  => `# 14|c|`
        event,step,qty/START,1,10/RUN,2,15/END,3,19     => END|3|19
        name,note,qty/Ann,,1/Bo,,2/Cy,,3/,left early,   => |left early|
        id,t,by,due/7,a,x,15/8,b,y,26/9,Saldo,,494/10,c,z,8 => 9|Saldo||494
        t,by,qty/a,x,15/b,,26/Count,,4/c,z,8            => Count||4
        sku,qty,price/A,1,2.0/B,2,3.0/,3,9.5/D,4,1.0    => |3|9.5
        zone,t,due/N,a,10.50/N,NULL,20.25/S,b,5.10/NULL,NULL,7.20 => NULL|NULL|7.20
        qty,t/4,a/3,b/2,c/5,d/7,/6,e                    => 7|
        no,day,kind,qty,due/7,2026-03-02,Deposit,1,5/12,2026-03-03,Balance,,9/15,2026-03-04,Deposit,2,6/20,2026-03-05,Deposit,2,8 => 12|2026-03-03|Balance||9
        day,bill,kind,qty,by/2026-03-02,B-17,Deposit,1,Ann/2026-03-03,B-12,Balance,1,/2026-03-04,B-19,Deposit,2,Bo/2026-03-05,B-20,Deposit,2,Bo => 2026-03-03|B-12|Balance|1|
        no,day,due,note/K-1,2026-03-02,5,paid/K-2,,,Call back when the shop is open/K-3,2026-03-04,6,paid/K-4,2026-03-05,7,open => K-2|||Call back when the shop is open
        no,firm,town/1,Acme,Oslo/2,Bolt,Rome/3,Total Care,/4,Pins,Bern/5,Nuts,Bonn => 3|Total Care|
        no,rating,by,stars/71,Good,Ann,4/12,Average,,7/40,Poor,Bo,1/55,Good,Cy,5 => 12|Average||7
        item,price/a,9.99/b,19.99/,29.99/d,4.99         => |29.99
        item,size,qty/Pen,S,4/#2 pencil,,/Ink,L,5       => #2 pencil||
        no,name,due/1000,Cash,15/3000,Opening balance,40/4000,Sales,7 => 3000|Opening balance|40
        day,t,due/2026-03-01,Opening balance,86/2026-03-31,Closing balance,91 => 2026-03-31|Closing balance|91
        name,city/Ann,Oslo/Bo,Rome/Cy,Bern/van Dyke,Bonn => van Dyke|Bonn
        sku,net,tax,fee/Bolt,TBD,TBD,open/A,1,2,3/B,3,4,4 => Bolt|TBD|TBD|open
        name,zip,house/Ann,4150,12/Bo,7020,3/Cy,K1A,B2/Di,5003,8 => Cy|K1A|B2
        """)
    void anOddFirstOrLastRowIsData(String lines, String row) throws IOException {
        assertThat(read(lines, "{}").cleanRows())
                .hasSize(lines.split("/", -1).length - 1)
                .contains(row);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", textBlock = """
        name,city,qty/Ann,Oslo,1/Bo,Rome,2//Cy Young     => 5
        t,zone,qty/a,N,1/,S,/b,N,2/c,S,3/,,/North,,/d,N,4 => 7
        t,zone,qty/a,N,1/e,,/b,N,2/c,S,3/,,/Ann Young,,  => 7
        id,t,qty/1,a,1/2,b,2/Prices are net,,            => 4
        id,t,qty/1,a,1/Northern shops,,/2,b,2/3,c,4      => 3
        sku,t,qty/A,a,1/Store: North,,/B,b,2/C,c,4       => 3
        zone,t,qty/North,,/,a,1/,b,2/,c,4                => 2
        """)
    void textThatIsNotProvedToBeARemarkIsABadRow(String lines, long line) throws IOException {
        assertThat(read(lines, "{}").rejects()).singleElement().returns(line, reject -> reject.line());
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '\'', textBlock = """
        firm,qty/Shell,1/BP,2/Total Energies,3                  => 4 => footerRows => 0    => 3
        firm,land,qty/a,NL,1/b,GB,2/Total,FR,3                  => 4 => footerRows => 1    => 2
        t,qty/a,1/b,2/c,4/,7                                    => 5 => footerRows => 0    => 4
        id,t,qty/1,a,1/2,b,2/3,Total,3                          => 4 => footerRows => 0    => 3
        day,t,sum/2026-03-02,a,5/2026-03-03,b,6/2026-03-31,Balance,97 => 4 => footerRows => 1 => 2
        item,qty/Paste,5/Paste Total,5/Soap,2                   => 3 => allRows    => true => 3
        vehicle,axles/TRUCK,3/CAR,2/TRAILER,4                   => 4 => footerRows => 0    => 3
        zone,shop,qty/N,a,1/N,b,2/N,,3/S,c,4                    => 4 => allRows    => true => 4
        zone,shop,qty/N,a,1/N,b,2/Gjithsej,,3/S,c,4             => 4 => skipPattern => `^Gjith` => 3
        zone,qty/Total,6/a,1/b,2/c,3                            => 2 => skipRows => 1 => 3
        day,in/2026-03-01,1/2026-03-02,2/day,out/2026-03-01,3   => 4 => headerRow  => 4    => 1
        zone,qty,due/N,3,12.50/S,4,30.25/W,8,41.10/Gjithsej,15,83.85 => 5 => footerRows => 1 => 3
        day,t,due/2026-03-14,a,1/2026-03-15,b,2//,Credit limit,500 => 5 => footerRows => 1   => 2
        ad,reach,cost/,190,57.25/a,120,45.20/b,80,12.05          => 2 => skipRows   => 1    => 2
        t,qty,due/Fruit,,/a,3,1/b,4,2/Nuts,,/c,1,9/d,2,3        => 5 => skipPattern => `^[A-Z]` => 4
        zone,qty,due/N,3,12.50/N,4,30.25/N,7,42.75/S,1,1.10/S,2,2.20/S,3,3.30/Total,10,46.05 => 8 => allRows => true => 7
        id;t/1;a/2;b/(5 rows)                                   => 4 => footerRows => 1    => 2
        id;t/1;a/2;b/3;c/(2 rows)                               => 5 => footerRows => 1    => 3
        id  text        qty/1   Hex bolt     10/    with nut/2   Washer       20/3   Pin          30 => 3 => allRows => true => 4
        name,city/Ann,Oslo/Bo,Rome/Cy,Bern//code,meaning/A,Active => 6 => table    => `1`  => 3
        Cy Young/A,1/B,2                                        => 1 => skipRows   => 1    => 2
        H|PAY|20260314/D|1|a|1.50/D|2|b|2.25/T|3|9.00                  => 4 => footerRows => 1 => 2
        id,t,due/1,a,1.50/2,b,2.25/TRAILER,120                         => 4 => footerRows => 1 => 2
        HDR,20260314,15/SDR,20260315,17/UHD,20260316,22                => 1 => skipRows => 0 => 3
        day,who,t,due/2026-03-01,Opening Balance,,500/2026-03-02,a,x,-20/2026-03-03,b,y,-6 => 2 => skipRows => 0 => 3
        firm,no,t,due/Acme (2),,,31.5/Acme,A,x,11.5/Acme,B,y,20/Bolt (2),,,82/Bolt,C,x,75/Bolt,D,z,7 => 2 => skipPattern => `[(]2[)]` => 4
        no,t,due/A,x,3/B,y,2/C,z,4/,,0/,,0/Total,,9                    => 5 => footerRows => 3 => 3
        Sales/t,qty/a,1/b,2//Returns/t,qty/c,4                         => 6 => table => `1` => 3
        Sales/t,qty/a,1/b,2//Returns/t,qty/c,4                         => 6 => table => `Returns` => 1
        Sales/t,qty/a,1/b,2//Returns/t,qty/c,4                         => 6 => table => `Sales` => 2
        Sales/sku  name  qty/A1   Bolt   10/A2   Nut    20//Returns/sku  name  qty/A3   Pin     4 => 6 => skipPattern => `^Returns` => 3
        zone,t,due/N,a,10.50/N,b,20.25/N,NULL,30.75/S,a,5.10/S,b,7.20/S,NULL,12.30/NULL,NULL,43.05 => 8 => skipPattern => `NULL` => 4
        t,due/a,33.33/b,33.33/c,33.33/Total,100.02                     => 5 => footerRows => 1 => 3
        t,qty/a,3300/b,3300/c,3300/Total,9901                          => 5 => footerRows => 1 => 3
        no,kind,due,by/71,Deposit,5,Ann/12,Deposit,9,Bo/40,Balance,6,  => 4 => footerRows => 0 => 3
        Pins of the North;red;/Ed;TBD;6.33/Bo;open;1.50                => 1 => header => false => 3
        page,views/a,1.200/b,350/c,12.000                              => 2 => decimalSeparator => `,` => 3
        """)
    void whatTheFileDoesNotSettleIsRefusedUntilTheSettingDoes(
            String lines, int line, String key, String value, int rows) throws IOException {
        assertThatThrownBy(() -> read(lines, "{}"))
                .isInstanceOf(RefusedException.class)
                .hasMessageContainingAll("Line " + line, "format." + key);
        assertThat(read(lines, "{`format`: {`" + key + "`: " + value + "}}").cleanRows())
                .hasSize(rows);
    }

    @Test
    void aLegendUnderAFixedWidthTableJoinsNoColumns() throws IOException {
        String table = "no    item        due" + "/4711  Hex bolt  12.50".repeat(20);
        assertThat(read(table + "//Legend/A     Active items only", "{`format`: {`footerRows`: 2}}")
                        .names())
                .containsExactly("no", "item", "due");
    }

    @Test
    void aDayWithOnlyItsOpeningAndClosingRecordHasNoRows() throws IOException {
        Read first = read("H|PAY|20260314/D|1|a|1.50/D|2|b|2.25/T|2|3.75", "{}");
        ReadSettings learned = Read.settings("{}").withLearned(first.reading().learned());
        assertThat(Read.of("H|PAY|20260315\nT|0|0.00\n", learned).cleanRows()).isEmpty();
    }

    @Test
    void dashesUnderTheHeadingsShowTheHeaderAndItsColumns() throws IOException {
        Read read = read(
                "/Service     State   Label/-------     -----   -----/Spooler     Running Print queue"
                        + "/Time32      Stopped Local clock/Remote      Running Remote shell and tools",
                "{}");
        assertThat(read.reading().columns()).extracting(BusColumn::name).containsExactly("Service", "State", "Label");
        assertThat(read.cleanRows()).hasSize(3).startsWith("Spooler|Running|Print queue");
    }

    @Test
    void aPageTitleMayBeWiderThanTheTable() throws IOException {
        String top =
                "Mon Mar 16                        page    %d/        Staff//        NO NAME          PAY/---------- ------ ----------/";
        String report = top.formatted(1) + "        10 ANN          2450/        11 BO            500//"
                + top.formatted(2) + "        20 CY           2975/        21 DI           3000";
        assertThat(read(report, "{}").cleanRows())
                .containsExactly("10|ANN|2450", "11|BO|500", "20|CY|2975", "21|DI|3000");
    }

    @Test
    void monthsAreNoFractionsAndYenHaveNoDecimalComma() throws IOException {
        assertThat(read("period;金額/10.2026;1,200/12.2020;498,800", "{}").cleanRows())
                .containsExactly("10.2026|1200", "12.2020|498800");
    }

    @Test
    void pagesMayStartWithAFormFeedAndALabelMayLieInTwoColumns() throws IOException {
        String top = "Stock list     Page %d//sku   name        qty/";
        String report = top.formatted(1) + "A1    Hex bolt     10/A2    Nut          20/Subtotal           30/\f"
                + top.formatted(2) + "A3    Pin          11/A4    Nut          21/Grand total        62";
        assertThat(read(report, "{}").cleanRows())
                .containsExactly("A1|Hex bolt|10", "A2|Nut|20", "A3|Pin|11", "A4|Nut|21");
    }

    @Test
    void totalsRightUnderTheFirstSparseRowAreLeftOutAsTheNoteSays() throws IOException {
        Read read = read("sku,qty,due/A,1,10.25/B,2,20.50/C,5,1.00/,4,3.00/,12,34.75", "{}");
        assertThat(read.cleanRows()).containsExactly("A|1|10.25", "B|2|20.50", "C|5|1.00", "|4|3.00");
        assertThat(read.notes()).contains("Line 6");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", textBlock = """
        id | name | due/---+------+----/(0 rows)     => id name due
        Orders report//id,name,due/No data found     => id name due
        id,name,due/Total,,0                         => id name due
        day,t,due/2026-03-01,Opening balance,86/2026-03-31,Closing balance,86 => day t due
        """)
    void aReportWithoutRowsHasNone(String lines, String names) throws IOException {
        Read read = read(lines, "{}");
        assertThat(read.names()).containsExactly(names.split(" "));
        assertThat(read.cleanRows()).isEmpty();
    }

    @Test
    void signaturesUnderTheTotalsAreNoRows() throws IOException {
        Read read =
                read("name,dept,pay/Ann,IT,12/Bo,IT,13/Cy,HR,14/Total,,39//Prepared by:,Ann,/Approved by:,Bo,", "{}");
        assertThat(read.cleanRows()).containsExactly("Ann|IT|12", "Bo|IT|13", "Cy|HR|14");
    }

    @Test
    void theSumsOfALongFileUnderAnUnknownWordAreFound() {
        assertThatThrownBy(() -> read("t,due/" + "a,10.37/".repeat(4999) + "Gjithsej,51839.63", "{}"))
                .hasMessageContainingAll("Line 5001", "format.footerRows");
    }

    @Test
    void rowsAboveTheHeaderAreNoTitles() {
        assertThatThrownBy(() -> read("A,1/sku,qty/C,3/D,4", "{`columns`: [{`name`: `sku`}, {`name`: `qty`}]}"))
                .isInstanceOf(RefusedException.class)
                .hasMessageContainingAll("Line 1", "format.headerRow");
    }

    @Test
    void aHeaderOfTwoRowsGivesJoinedNames() throws IOException {
        byte[] book = book(row("No", "From", "", "Fare")
                + row("", "Town", "Code")
                + row("1", "Oslo", "N", "5")
                + row("2", "Rome", "I", "7"));
        Read read = Read.of(book, Read.settings("{}"));
        assertThat(read.names()).containsExactly("No", "From Town", "From Code", "Fare");
        assertThat(read.cleanRows()).containsExactly("1|Oslo|N|5", "2|Rome|I|7");
        ReadSettings next = Read.settings("{}").withLearned(read.reading().learned());
        assertThat(Read.of(book, next).cleanRows()).isEqualTo(read.rows());
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", textBlock = """
        ,2025,2025,2026,2026/Zone,In,Out,In,Out/N,1,2,3,4/S,5,6,7,8     => Zone,2025 In,2025 Out,2026 In,2026 Out
        ,Q1,,Q2,/Zone,In,Out,In,Out/N,1,2,3,4/S,5,6,7,8                 => Zone,Q1 In,Q1 Out,Q2 In,Q2 Out
        Zone,Q1,Q1,Q2,Q2/,In,Out,In,Out/N,1,2,3,4/S,5,6,7,8             => Zone,Q1 In,Q1 Out,Q2 In,Q2 Out
        Shop;Old;Old;New;New/name;In;Out;In;Out/N;1;2;3;4/S;5;6;7;8     => Shop name,Old In,Old Out,New In,New Out
        Shop  Old  New  All  Net/name  buy  own  due  pay/----  ---  ---  ---  ---/N       1    2    3    4/S       5    6    7    8 => Shop name,Old buy,New own,All due,Net pay
        """)
    void namesThatNeedBothRowsAreJoinedEachDay(String lines, String names) throws IOException {
        Read read = read(lines, "{}");
        assertThat(read.names()).containsExactly(names.split(","));
        assertThat(read.cleanRows()).containsExactly("N|1|2|3|4", "S|5|6|7|8");
        ReadSettings next = Read.settings("{}").withLearned(read.reading().learned());
        assertThat(Read.of(lines.replace('/', '\n'), next).cleanRows()).isEqualTo(read.rows());
    }

    @Test
    void aTableUnderMoreTextThanRowsIsFound() throws IOException {
        String text = "This statement is for your own use and is no proof of any payment.\n".repeat(8);
        assertThat(Read.of(text + "\nday,kind,sum\n2026-03-01,Food,5.40\n2026-03-02,Fuel,8.10\n2026-03-03,Rent,9.00\n")
                        .cleanRows())
                .containsExactly("2026-03-01|Food|5.40", "2026-03-02|Fuel|8.10", "2026-03-03|Rent|9.00");
    }

    @Test
    void subtotalsOfALargeFileAreLeftOutByAnyNumberOfThreadsAndInLines(@TempDir Path folder) throws IOException {
        String group = "A              1\n".repeat(10_000) + "Subtotal   10000\n";
        Path file = Files.writeString(folder.resolve("report"), "sku          qty\n" + group.repeat(7));
        ReadSettings settings = Read.settings("{}");
        for (int ways = 1; ways <= 2; ways++) {
            try (Reading reading = Readings.open(file, settings)) {
                List<Portions> streams = reading.split(ways);
                assertThat(streams).hasSize(ways);
                List<Portion> portions = new ArrayList<>();
                for (Portion next; (next = streams.get(portions.size() % ways).next()) != null; ) {
                    portions.add(next);
                }
                var read = new Read(portions, reading);
                assertThat(read.cleanRows()).hasSize(70_000).containsOnly("A|1");
                assertThat(read.notes()).contains("Line 10002", "5 more lines", "Line 70008");
            }
        }
        assertThat(Read.of(file, settings.withEmission(Emission.LINE)).cleanRows())
                .hasSize(70_000);
    }

    @Test
    void aFileIsReadAgainWithTheRecordsThatItWasLoadedWith() throws IOException {
        String text = "Cy Young\nA,1\nB,2\nSubtotal,3\nC,x\nClosing balance,9\n";
        Layout byFirstVersion = Read.layout("""
                {`format`: {`type`: `csv`, `delimiter`: `,`, `header`: false, `skipRows`: 1},
                 `columns`: [{`name`: `field1`, `type`: `String`}, {`name`: `field2`, `type`: `Integer`}]}""");
        ReadSettings replay = Read.settings("{}")
                .asReadWith(byFirstVersion)
                .withCorrections(Map.of(3L, new Correction(Map.of("field2", "4"), false)));
        assertThat(Read.of(text, replay).cleanRows())
                .containsExactly("A|1", "B|2", "Subtotal|3", "C|4", "Closing balance|9");

        String report = "sku,qty\nA,1\nB,2\nSubtotal,3\nC,4\n";
        Layout byThisVersion = Read.of(report).reading().layout();
        assertThat(Read.of(report, Read.settings("{}").asReadWith(byThisVersion))
                        .cleanRows())
                .containsExactly("A|1", "B|2", "C|4");
    }

    @Test
    void amountsWithWordsAreNoHeaderButYearsWithACurrencyAre() throws IOException {
        assertThat(Read.of("Anna;EUR 120.50\nBert;EUR 33.25\nCleo;EUR 4.00\n").cleanRows())
                .containsExactly("Anna|120.50", "Bert|33.25", "Cleo|4.00");
        assertThat(Read.of("name;2025 EUR;2026 EUR\nAnna;120;130\nBert;33;35\n").names())
                .containsExactly("name", "2025 EUR", "2026 EUR");
    }
}
