// In each project, Cart and Order both have a `total`. Each line that means Cart's ends in `cart!`.
const crlf = (text: string) => text.replaceAll('\n', '\r\n');

export interface Project {
  files: Record<string, string>;
  symbol: string;
  newName: string;
  /** The file with the calls, and the function that makes them. */
  user: string;
  caller: string;
  /** An interface's method, and the file that implements it. */
  abstract: [symbol: string, path: string];
  /** An edit of `user` that only a type checker can fault. */
  fault: [old: string, text: string];
}

const TEMPLATE = { 'page.html': '<p>{{ cart.total }} {{ cart.Total }}</p>\n' };

export const typescript: Project = {
  symbol: 'Cart.total',
  newName: 'sum',
  user: 'app/pay.ts',
  caller: 'pay',
  abstract: ['Priced.price', 'lib/order.ts'],
  fault: ['order.total()', 'order.missing()'],
  files: {
    ...TEMPLATE,
    'lib/tsconfig.json': '{ "compilerOptions": { "strict": true } }',
    'app/tsconfig.json': '{ "compilerOptions": { "strict": true } }',
    'lib/cart.ts': '\uFEFFexport class Cart { total() { return 1; } } // cart!\n',
    'lib/order.ts':
      'export interface Priced {\n  price(): number;\n}\nexport class Order implements Priced {\n  total() {\n    return 2;\n  }\n  price() {\n    return this.total();\n  }\n}\n',
    'app/pay.ts': crlf(
      "import { Cart } from '../lib/cart';\nimport { Order } from '../lib/order';\n\nexport function pay(cart: Cart, order: Order) {\n  const first = 'é😀\u2028'.length + cart.total(); // cart!\n  return first + order.total();\n}\n",
    ),
  },
};

export const python: Project = {
  symbol: 'Cart.total',
  newName: 'amount',
  user: 'pay.py',
  caller: 'pay',
  abstract: ['Priced.price', 'shop/order.py'],
  fault: ['order.total()', 'order.missing()'],
  files: {
    ...TEMPLATE,
    'pyrightconfig.json': '{ "include": ["shop"] }',
    'shop/__init__.py': '',
    'shop/cart.py': '\uFEFFclass Cart:\n    def total(self):  # cart!\n        return 1\n',
    'shop/order.py':
      'class Priced:\n    def price(self) -> int: ...\n\n\nclass Order(Priced):\n    def total(self):\n        return 2\n\n    def price(self):\n        return self.total()\n',
    'pay.py': crlf(
      'from shop.cart import Cart\nfrom shop.order import Order\n\n\ndef pay(cart: Cart, order: Order):\n    first = len("é😀") + cart.total()  # cart!\n    return first + order.total()\n',
    ),
  },
};

export const go: Project = {
  symbol: 'Cart.Total',
  newName: 'Sum',
  user: 'pay.go',
  caller: 'Pay',
  abstract: ['Priced.Price', 'shop/order.go'],
  fault: ['order.Total()', 'order.Missing()'],
  files: {
    ...TEMPLATE,
    'go.mod': 'module example.com/app\n\ngo 1.21\n',
    'shop/cart.go': 'package shop\n\ntype Cart struct{}\n\nfunc (c Cart) Total() int { return 1 } // cart!\n',
    'shop/order.go':
      'package shop\n\ntype Priced interface {\n\tPrice() int\n}\n\ntype Order struct{}\n\nfunc (o Order) Total() int { return 2 }\n\nfunc (o Order) Price() int { return o.Total() }\n',
    'pay.go': crlf(
      'package app\n\nimport "example.com/app/shop"\n\nfunc Pay(cart shop.Cart, order shop.Order) int {\n\tfirst := len("é😀") + cart.Total() // cart!\n\treturn first + order.Total()\n}\n',
    ),
    'pay_windows.go': 'package app\n\nimport "example.com/app/shop"\n\nvar Windows = shop.Cart.Total // cart!\n',
  },
};

export const rust: Project = {
  symbol: 'Cart::total',
  newName: 'sum',
  user: 'src/lib.rs',
  caller: 'pay',
  abstract: ['Priced::price', 'src/order.rs'],
  fault: ['order.total()', 'order.total(1)'],
  files: {
    ...TEMPLATE,
    'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    'src/cart.rs': 'pub struct Cart;\nimpl Cart {\n    pub fn total(&self) -> usize { 1 } // cart!\n}\n',
    'src/order.rs':
      'pub trait Priced {\n    fn price(&self) -> usize;\n}\npub struct Order;\nimpl Order {\n    pub fn total(&self) -> usize { 2 }\n}\nimpl Priced for Order {\n    fn price(&self) -> usize { self.total() }\n}\n',
    'src/lib.rs': crlf(
      'pub mod cart;\npub mod order;\n\npub fn pay(cart: cart::Cart, order: order::Order) -> usize {\n    let first = "é😀".len() + cart.total(); // cart!\n    first + order.total()\n}\n',
    ),
  },
};

export const cpp: Project = {
  symbol: 'Cart::total',
  newName: 'sum',
  user: 'pay.cpp',
  caller: 'pay',
  abstract: ['Priced::price', 'order.hpp'],
  fault: ['order.total()', 'order.missing()'],
  files: {
    ...TEMPLATE,
    'compile_flags.txt': '-xc++\n',
    'cart.hpp': '#pragma once\nstruct Cart {\n  int total() { return 1; } // cart!\n};\n',
    'order.hpp':
      '#pragma once\nstruct Priced {\n  virtual int price() = 0;\n};\nstruct Order : Priced {\n  int total() { return 2; }\n  int price() override { return total(); }\n};\n',
    'pay.cpp': crlf(
      '#include "cart.hpp"\n#include "order.hpp"\n\nint pay(Cart &cart, Order &order) {\n  int first = sizeof("é😀") + cart.total(); // cart!\n  return first + order.total();\n}\n',
    ),
  },
};

export const java: Project = {
  symbol: 'Cart.total',
  newName: 'sum',
  user: 'src/main/java/shop/Till.java',
  caller: 'Till.pay',
  abstract: ['Priced.price', 'src/main/java/shop/Order.java'],
  fault: ['order.total()', 'order.missing()'],
  files: {
    ...TEMPLATE,
    'pom.xml': `<project><modelVersion>4.0.0</modelVersion><groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
<build><plugins>
<plugin><artifactId>maven-resources-plugin</artifactId><version>2.6</version></plugin>
<plugin><artifactId>maven-compiler-plugin</artifactId><version>3.13.0</version></plugin>
</plugins></build></project>`,
    'src/main/java/shop/Cart.java': 'package shop;\n\npublic class Cart {\n  int total() { return 1; } // cart!\n}\n',
    'src/main/java/shop/Priced.java': 'package shop;\n\ninterface Priced {\n  int price();\n}\n',
    'src/main/java/shop/Order.java':
      'package shop;\n\npublic class Order implements Priced {\n  int total() { return 2; }\n  public int price() { return total(); }\n}\n',
    'src/main/java/shop/Till.java': crlf(
      'package shop;\n\nclass Till {\n  int pay(Cart cart, Order order) {\n    int first = "é😀".length() + cart.total(); // cart!\n    return first + order.total();\n  }\n}\n',
    ),
  },
};
