CREATE VIEW sales AS SELECT 'Lyon' AS city, DATE '2025-01-03' AS day, 25.00 AS amount;
