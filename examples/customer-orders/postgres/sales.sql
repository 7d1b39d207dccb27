create table sales (id integer primary key, customer integer, ordered date, net numeric(12, 2));
insert into sales values (1, 23, date '2026-02-10', 100.00), (2, 23, date '2026-03-02', 19.99), (3, 24, date '2026-03-02', 250.00);
